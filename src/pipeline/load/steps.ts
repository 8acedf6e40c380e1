import { matchesAnyGlob } from "../../kube/glob.ts";
import { getKey } from "../../kube/json.ts";
import { messageOf } from "../../kube/status.ts";
import type { Step } from "../hooks/chain.ts";
import { compileSelectors, readsOnlyName } from "../match/selectors.ts";
import type { Plugin } from "../plugin.ts";
import type { LoadedExemption } from "../rollout/exemptions.ts";
import { type ModeSetting, strictestMode } from "../rollout/modes.ts";
import { PLUGIN_TRAITS, type Traits } from "../traits.ts";
import { remember } from "./compile-cache.ts";

export interface LoadedRollout {
  readonly modes: { readonly [name: string]: ModeSetting };
  readonly exemptions: readonly LoadedExemption[];
}

export function stepOf(plugin: Plugin, rollout: LoadedRollout): Step {
  const { name, traits = PLUGIN_TRAITS } = plugin;
  const modes = getKey(rollout.modes, name) ?? "enforce";
  const exemptions = rollout.exemptions.filter(({ given: { plugins } }) =>
    plugins
      ? matchesAnyGlob(plugins, name) && (traits.isExemptByDefault || plugins.includes(name))
      : traits.isExemptByDefault,
  );
  // A thousand clusters on one set of policies share their steps.
  return remember(plugin, "step", [name, plugin.match, modes, ...exemptions], () =>
    createStep(plugin, traits, modes, exemptions),
  );
}

function createStep(plugin: Plugin, traits: Traits, modes: ModeSetting, exemptions: LoadedExemption[]): Step {
  const { name, match = {}, needsNamespace = false } = plugin;
  try {
    return {
      actor: { type: traits.title, name },
      plugin,
      traits,
      modes,
      mode: strictestMode(modes),
      exemptions,
      selectors: compileSelectors(match),
      needsNamespace: needsNamespace || !readsOnlyName(match.namespaceSelector),
    };
  } catch (error) {
    throw new Error(`${traits.title} "${name}": ${messageOf(error)}`);
  }
}
