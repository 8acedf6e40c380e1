import { copy, equal, type Json, type JsonObject, overwrite } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { messageOf } from "../../kube/status.ts";
import { jsonPatch } from "../../patch/json-patch.ts";
import { checkMutation } from "../../pipeline/hooks/settle.ts";
import type { MutateContext, ValidateContext } from "../../pipeline/plugin.ts";
import type { Cluster } from "../cluster.ts";
import { convert } from "../registry/versions.ts";
import { ask, internalError } from "./ask.ts";
import { type Hook, hooksIn, viewFor } from "./matching.ts";

/** The key of a request's state: the `IfNeeded` webhooks that have been called, with the object as each left it. */
const SEEN = {};

/** Calls the mutating webhooks one after another. In the second pass, only those that have missed a change. */
export async function mutate(
  cluster: Cluster,
  configurations: readonly KubeObject[],
  context: MutateContext,
): Promise<void> {
  const seen = context.state(SEEN, () => new Map<Hook, KubeObject>());
  for (const hook of hooksIn(configurations)) {
    if (context.isReinvocation && equal(seen.get(hook) ?? context.object, context.object)) continue;
    const view = await viewFor(cluster, hook, context);
    if (!view) continue;
    const patch = await ask({ cluster, phase: "mutate", context }, hook, view);
    if (patch.length > 0) await applyPatch(cluster, hook, view.object, patch, context);
    if (hook.spec.reinvocationPolicy === "IfNeeded") seen.set(hook, copy(context.object));
  }
}

/** Calls the validating webhooks all at once. Of several refusals, the first in their order stands. */
export async function validate(
  cluster: Cluster,
  configurations: readonly KubeObject[],
  context: ValidateContext,
): Promise<void> {
  const hooks = hooksIn(configurations);
  const views = await Promise.all(hooks.map((hook) => viewFor(cluster, hook, context)));
  const answers = await Promise.allSettled(
    views.map((view, index) => view && ask({ cluster, phase: "validate", context }, hooks[index] as Hook, view)),
  );
  for (const answer of answers) if (answer.status === "rejected") throw answer.reason;
}

/** A patch that does not apply fails the request, whatever the failure policy. */
async function applyPatch(
  cluster: Cluster,
  hook: Hook,
  sent: KubeObject | undefined,
  patch: Json[],
  context: MutateContext,
): Promise<void> {
  try {
    if (!sent) throw new Error("a DELETE has no object to change");
    const patched = jsonPatch(sent as JsonObject, patch) as KubeObject;
    checkMutation(patched, sent, []);
    overwrite(context.object, await convert(cluster, patched, context.object.apiVersion));
    context.applyDefaults();
  } catch (error) {
    throw internalError(`the patch of the webhook "${hook.spec.name}" cannot be applied: ${messageOf(error)}`);
  }
}
