import type { RequestInfo } from "../../kube/request.ts";
import type { Phase } from "../events.ts";
import type { Actor } from "../findings.ts";
import { matchKey, mismatch } from "../match/match.ts";
import type { SelectorTest } from "../match/selectors.ts";
import type { Plugin } from "../plugin.ts";
import type { LoadedExemption } from "../rollout/exemptions.ts";
import type { Mode, ModeSetting } from "../rollout/modes.ts";
import type { Traits } from "../traits.ts";

/** A plugin with all that is decided about it at load. */
export interface Step {
  readonly actor: Actor;
  readonly plugin: Plugin;
  readonly traits: Traits;
  readonly modes: ModeSetting;
  /** The strictest of its modes. */
  readonly mode: Mode;
  readonly exemptions: readonly LoadedExemption[];
  readonly selectors: SelectorTest | undefined;
  /** Whether it applies depends on the labels of the request's Namespace. */
  readonly needsNamespace: boolean;
}

const MOST_KEYS = 256;
const LONGEST_KEY = 1024;

/** The steps of one phase, in order. A step that cannot match a request costs that request nothing. */
export class Chain {
  readonly phase: Phase;
  readonly steps: readonly Step[];
  #byKey: Map<string, readonly Step[]> | undefined;

  constructor(phase: Phase, steps: readonly Step[]) {
    this.phase = phase;
    this.steps = steps.filter(({ plugin }) => plugin[phase]);
  }

  stepsFor(request: RequestInfo): readonly Step[] {
    this.#byKey ??= new Map();
    const key = matchKey(request);
    let steps = this.#byKey.get(key);
    if (!steps) {
      steps = this.steps.filter((step) => !this.mismatch(step, request));
      if (this.#byKey.size >= MOST_KEYS) this.#byKey.clear();
      if (key.length <= LONGEST_KEY) this.#byKey.set(key, steps);
    }
    return steps;
  }

  mismatch({ plugin }: Step, request: RequestInfo): string | undefined {
    return mismatch(plugin.match ?? {}, this.phase, request);
  }
}
