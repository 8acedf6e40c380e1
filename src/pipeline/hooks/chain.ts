import type { RequestInfo } from "../../kube/request.ts";
import type { Phase } from "../events.ts";
import type { Actor } from "../findings.ts";
import { areSame } from "../load/compile-cache.ts";
import { mismatch, routeOf } from "../match/match.ts";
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

const MOST_KINDS = 64;
const MOST_ROUTES = 12;
const LONGEST_ROUTE = 512;

/** The steps of one phase, in order. A step that cannot match a request costs that request nothing. */
export class Chain {
  readonly phase: Phase;
  readonly steps: readonly Step[];
  #byKind: Map<string, { route: readonly unknown[]; steps: readonly Step[] }[]> | undefined;

  constructor(phase: Phase, steps: readonly Step[]) {
    this.phase = phase;
    this.steps = steps.filter(({ plugin }) => plugin[phase]);
  }

  stepsFor(request: RequestInfo): readonly Step[] {
    this.#byKind ??= new Map();
    const { kind } = request.kind;
    const route = routeOf(request);
    const known = this.#byKind.get(kind) ?? [];
    for (const each of known) if (areSame(each.route, route)) return each.steps;

    const steps = this.steps.filter((step) => !this.mismatch(step, request));
    if (this.#byKind.size >= MOST_KINDS) this.#byKind.clear();
    if (route.join().length <= LONGEST_ROUTE)
      this.#byKind.set(kind, [{ route, steps }, ...known].slice(0, MOST_ROUTES));
    return steps;
  }

  mismatch({ plugin }: Step, request: RequestInfo): string | undefined {
    return mismatch(plugin.match ?? {}, this.phase, request);
  }
}
