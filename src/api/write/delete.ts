import type { KubeObject } from "../../kube/objects.ts";
import { emptyObject } from "../../patch/fields/scope.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call } from "../cluster.ts";
import { conflict, detailsOf, Refusal } from "../errors.ts";
import { atVersion } from "../read/events.ts";
import { list } from "../read/list.ts";
import { checkPreconditions, getStored, retrying } from "../registry/stored.ts";
import { hasTrait, storageKeyOf } from "../registry/traits.ts";
import { present } from "../registry/versions.ts";
import { type Answer, type List, success } from "../request.ts";
import { admitDeletion } from "./admit.ts";
import { commit, commitRemoval } from "./commit.ts";
import { type DeleteOptions, deleteOptionsOf } from "./delete-options.ts";
import { planDeletion } from "./deletion.ts";

export async function deleteOne(call: Call): Promise<Answer> {
  const { kind, request } = call;
  const options = deleteOptionsOf(call);
  const { object, isGone } = await deleteObject(call, options, (live) => admitDeletion(call, live, options));
  if (!isGone) return { code: options.orphanDependents === false ? 202 : 200, body: object };
  const isEmpty = !object.metadata.uid;
  if (isEmpty || hasTrait(kind, "returnsDeleted")) return { code: 200, body: object };
  return { code: 200, body: success({ details: { ...detailsOf(kind, request.name), uid: object.metadata.uid } }) };
}

/** Answers with the objects as they were. A refusal stops it, and those before stay deleted. */
export async function deleteCollection(call: Call): Promise<Answer<List>> {
  const options = deleteOptionsOf(call);
  const answer = await list(call);
  // A Job's own rules warn of this, but only once there is one to delete.
  const hasPolicy = (options.propagationPolicy ?? options.orphanDependents) !== undefined;
  if (storageKeyOf(call.kind) === "jobs.batch" && !hasPolicy && answer.body.items.length === 0) {
    call.request.warnings.add("propagationPolicy: it is not set, so the Pods of the deleted Jobs stay");
  }
  for (const { metadata } of answer.body.items) {
    const one = { ...call, request: { ...call.request, name: metadata.name ?? "" } };
    await deleteObject(one, options, (live) => admitDeletion(call, live, options)).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.status.reason === "NotFound")) throw error;
    });
  }
  return answer;
}

/** Removes the request's object, or marks it if it has finalizers or a grace period. `admit` may refuse. */
export function deleteObject(
  call: Call,
  options: DeleteOptions,
  admit?: (live: KubeObject) => Promise<void>,
): Promise<{ object: KubeObject; isGone: boolean }> {
  const { cluster, kind } = call;
  const dryRun = Boolean(options.dryRun?.length);
  return retrying(call, async () => {
    const stored = getStored(call);
    checkPreconditions(call, stored, options.preconditions);
    const live = await present(cluster, kind, stored);
    const { marked, removes } = planDeletion(kind, live, options, cluster.server.now());
    if (!marked && !removes) return { object: live, isGone: false };
    await admit?.(live);
    // A fault of the server's: having dropped the last finalizer, it goes on with an empty object.
    if (!marked && live.metadata.finalizers) {
      if (dryRun) return { object: emptyObjectOf(kind), isGone: true };
      if (options.preconditions?.resourceVersion !== undefined) {
        throw conflict(kind, call.request.name, "a delete that drops the last finalizer cannot name a resourceVersion");
      }
    }

    const object = marked ? await commit(call, stored, marked, dryRun) : live;
    if (!object || !removes) return object && { object, isGone: false };
    // Only a Pod is both marked and removed, and its one version is the stored one.
    if (!commitRemoval(call, marked && !dryRun ? object : stored, dryRun)) return undefined;
    return { object: dryRun ? object : atVersion(object, cluster.storage.version), isGone: true };
  });
}

function emptyObjectOf({ apiVersion, kind, root }: KindSchema): KubeObject {
  return { metadata: {}, ...emptyObject({ apiVersion, schema: root }, { kind }) } as KubeObject;
}
