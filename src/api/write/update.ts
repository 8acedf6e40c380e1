import type { KubeObject } from "../../kube/objects.ts";
import { authorize } from "../access/authorize.ts";
import type { Call } from "../cluster.ts";
import { notFound } from "../errors.ts";
import { findStored, retrying } from "../registry/stored.ts";
import { hasTrait, storageKeyOf } from "../registry/traits.ts";
import { present } from "../registry/versions.ts";
import type { Answer } from "../request.ts";
import { admitWrite, checkBody } from "./admit.ts";
import { commit, commitRemoval } from "./commit.ts";
import { isHeld } from "./deletion.ts";
import { type WriteOptions, writeOptionsOf } from "./options.ts";

/** A PUT or a PATCH, of an object or of a subresource that has the object's kind. */
export function update(call: Call): Promise<Answer<KubeObject>> {
  const { cluster, kind } = call;
  const options = writeOptionsOf(call.request);
  return retrying(call, async () => {
    const stored = findStored(call);
    if (!stored) return createMissing(call, options);

    const object = await admitWrite(call, kind, options, await present(cluster, kind, stored));
    const { deletionTimestamp, deletionGracePeriodSeconds } = stored.metadata;
    if (deletionTimestamp && !deletionGracePeriodSeconds && !isHeld(kind, object)) {
      return commitRemoval(call, stored, options.dryRun) ? { code: 200, body: object } : undefined;
    }
    const updated = await commit(call, stored, object, options.dryRun);
    return updated && { code: 200, body: updated };
  });
}

async function createMissing(call: Call, options: WriteOptions): Promise<Answer<KubeObject> | undefined> {
  const { cluster, kind, request } = call;
  // Of all subresources, only a Service's status takes the missing object for a new one.
  if (request.subresource && storageKeyOf(kind) === "services" && (options.isApply || request.verb === "update")) {
    return createMissing({ ...call, request: { ...request, subresource: "" } }, options);
  }
  const creates = options.isApply || (request.verb === "update" && hasTrait(kind, "createsOnUpdate"));
  if (!creates && request.verb === "update" && !request.subresource) await checkBody(call, options);
  if (!creates || request.subresource) throw notFound(kind, request.name);
  authorize(cluster, { ...request, verb: "create" });
  const created = await commit(call, undefined, await admitWrite(call, kind, options), options.dryRun);
  return created && { code: 201, body: created };
}
