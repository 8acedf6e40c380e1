import type { KubeObject } from "../../kube/objects.ts";
import { type Notice, ResourceError } from "../../kube/resource-error.ts";
import type { Pipeline } from "../pipeline.ts";
import { LoadedExemption } from "../rollout/exemptions.ts";
import type { Rollout } from "../rollout/shapes.ts";
import { type Build, build, type Fixtures } from "./build.ts";
import { readsOf, refuseRulesOnNamespaces } from "./needs.ts";
import { flatten } from "./resources.ts";
import type { LoadedRollout } from "./steps.ts";

export type { Fixtures };

interface Listeners {
  readonly skipUnusable: ((error: ResourceError) => boolean) | undefined;
  notify(notice: Notice): void;
}

/** Keeps one admission's last good pipeline, and replaces it whole. */
export class Loader {
  readonly #fixtures: Fixtures & Listeners;
  #current: Build | undefined;
  #rollout: LoadedRollout = { modes: {}, exemptions: [] };
  #isWebhook = false;
  #updating: Promise<unknown> = Promise.resolve();

  constructor(fixtures: Fixtures & Listeners) {
    this.#fixtures = fixtures;
  }

  /** There once the first update has succeeded. */
  get pipeline(): Pipeline {
    return (this.#current as Build).pipeline;
  }

  update(resources: readonly object[], rollout: Rollout | undefined): Promise<void> {
    // In turn, so that a slow earlier update cannot replace a later one.
    const updated = this.#updating.then(() => this.#load(resources, rollout ? loadRollout(rollout) : this.#rollout));
    this.#updating = updated.then(noop, noop);
    return updated;
  }

  declareWebhook(): void {
    checkForWebhook(this.#current as Build);
    this.#isWebhook = true;
  }

  async #load(resources: readonly object[], rollout: LoadedRollout): Promise<void> {
    const notices: Notice[] = [];
    const next = await this.#buildUsable(flatten(resources), rollout, notices);
    if (this.#isWebhook) checkForWebhook(next);
    this.#current = next;
    this.#rollout = rollout;
    this.#fixtures.cluster?.follow?.(readsOf(next.pipeline));
    for (const notice of notices) this.#fixtures.notify(notice);
  }

  async #buildUsable(given: readonly KubeObject[], rollout: LoadedRollout, notices: Notice[]): Promise<Build> {
    for (let resources = given; ; notices.length = 0) {
      try {
        return await build(this.#fixtures, resources, rollout, this.#current, notices);
      } catch (error) {
        if (!(error instanceof ResourceError)) throw error;
        const others = resources.filter((resource) => resource !== error.resource);
        if (others.length === resources.length || !this.#fixtures.skipUnusable?.(error)) throw error;
        resources = others;
      }
    }
  }
}

function loadRollout({ modes = {}, exemptions = [] }: Rollout): LoadedRollout {
  return { modes, exemptions: exemptions.map((exemption) => new LoadedExemption(exemption)) };
}

function checkForWebhook({ pipeline, knowsNamespaces }: Build): void {
  if (!knowsNamespaces) refuseRulesOnNamespaces(pipeline);
}

function noop(): void {}
