import { fields } from "../../options/shapes.ts";
import { definePlugin, type MutateContext, type Plugin } from "../../pipeline/plugin.ts";
import { checkOptions } from "../options.ts";
import { PRIORITY_CLASS } from "../priority-classes.ts";
import { denyOnRefusal } from "../refusal.ts";
import { applyProfiles } from "./apply-profiles.ts";
import type { Pod } from "./classes.ts";
import { matchingProfiles, PROFILE, winsDraw } from "./profile.ts";
import { annotateResources } from "./resource-annotation.ts";
import { translateResources } from "./translate.ts";
import { validatePod } from "./validate.ts";

const NAME = "koordinator";
const SKIP_TRANSLATION = "config.koordinator.sh/skip-update-resources";

/** Applies Koordinator's colocation profiles to new Pods, and enforces its rules on QoS and priority. */
export function koordinator(options?: Record<string, never>): Plugin {
  checkOptions(NAME, fields({}), options);
  return definePlugin({
    name: NAME,
    match: { kinds: ["v1/Pod"], subResources: [""] },
    reads: [PROFILE, PRIORITY_CLASS, "v1/Namespace"],
    mutate: (context) => denyOnRefusal(colocate(context), context.deny),
    validate: validatePod,
  });
}

async function colocate(context: MutateContext<Pod>): Promise<void> {
  const matched = await matchingProfiles(context);
  if (matched.length > 0) {
    const drawn = matched.filter((profile) => winsDraw(profile, context.random));
    await applyProfiles(drawn, context);
    const skips = matched.some(({ metadata }) => metadata.annotations?.[SKIP_TRANSLATION] !== undefined);
    if (!skips) translateResources(context.object);
  }
  annotateResources(context.object);
}
