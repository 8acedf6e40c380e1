import { getKey } from "../../kube/json.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { messageOf } from "../../kube/status.ts";
import type { Actor, Phase } from "../events.ts";
import { checkIsPlugin, checkPlugin } from "../load/mistakes.ts";
import { type LoadedExemption, MODES, type Mode } from "../load/rollout.ts";
import { matchKey, mismatch } from "../match/match.ts";
import { compileSelectors, type SelectorTest } from "../match/selectors.ts";
import type { Plugin } from "../plugin.ts";

/** A plugin with all that is decided about it at load. */
export interface Step {
  readonly actor: Actor;
  readonly plugin: Plugin;
  readonly mode: Mode;
  readonly exemptions: readonly LoadedExemption[];
  readonly selectors: SelectorTest | undefined;
}

export interface Rollout {
  readonly modes: { readonly [name: string]: Mode };
  readonly exemptions: readonly LoadedExemption[];
}

const MOST_KEYS = 256;
const LONGEST_KEY = 1024;

// A thousand clusters on one set of policies share these.
const plainSteps = new WeakMap<Plugin, Step>();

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

export function stepOf(type: Actor["type"], plugin: Plugin, { modes, exemptions }: Rollout): Step {
  checkIsPlugin(plugin);
  const { name } = plugin;
  try {
    checkPlugin(plugin);
    const mode = getKey(modes, name) ?? "enforce";
    if (!MODES.includes(mode)) throw new Error(`its mode is "${mode}": expected ${MODES.join(", ")}`);
    const own = exemptions.filter(({ plugins }) => plugins?.includes(name) ?? type !== "in-tree");
    const isPlain = type !== "plugin" && mode === "enforce" && own.length === 0;
    const shared = isPlain && plainSteps.get(plugin);
    if (shared) return shared;
    const step = {
      actor: { type, name },
      plugin,
      mode,
      exemptions: own,
      selectors: compileSelectors(plugin.match ?? {}),
    };
    if (isPlain) plainSteps.set(plugin, step);
    return step;
  } catch (error) {
    throw new Error(`${type} "${name}": ${messageOf(error)}`);
  }
}
