import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import { converted } from "../../kinds/conversion.ts";
import { equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { haveSameContent } from "../../patch/fields/ownership.ts";
import type { Call } from "../cluster.ts";
import { noSuchPath } from "../errors.ts";
import { chargedQuotas } from "../quota/charge.ts";
import { findStored } from "../registry/stored.ts";
import { DEFINITIONS, storageKeyOf } from "../registry/traits.ts";
import { present, toStorage } from "../registry/versions.ts";
import { PATCH_TYPES } from "../request.ts";
import { putAsServer } from "./managers.ts";
import { residueIn, residueOf, setResidue } from "./residue.ts";

/** etcd's limit. A built-in object is stored as protobuf, which can take half of what its JSON does. */
const MOST_STORED_BYTES = 1.5 * 1024 * 1024;

/**
 * Stores `object`, which is of the request's version, and gives it back as a read would. If what is stored is no
 * longer `stored`, it gives nothing and changes nothing.
 */
export async function commit(
  call: Call,
  stored: KubeObject | undefined,
  object: KubeObject,
  dryRun: boolean,
): Promise<KubeObject | undefined> {
  const { cluster, kind } = call;
  const resource = storageKeyOf(kind);
  let next = await toStorage(cluster, kind, object);
  if (stored && !kind.custom && kind.apiVersion !== stored.apiVersion && kind.subResources.includes("status")) {
    for (const part of untouchedParts(call, object, stored)) next = { ...next, [part]: stored[part] };
  }

  // Nothing is awaited from here to the write.
  const quotas = chargedQuotas(call, next, stored);
  if (findStored(call, next.metadata.name) !== stored) return undefined;
  if (!cluster.schemas.find(kind.apiVersion, kind.kind)) throw noSuchPath();
  const [spec, oldSpec] = [next.spec as ServiceSpec, stored?.spec as ServiceSpec | undefined];
  if (resource === "services" && !dryRun && !cluster.allocations.canGrant(spec, oldSpec)) return undefined;

  const residue = residueIn(next.apiVersion, object);
  if (stored && equal(next, stored) && equal(residue, residueOf(stored))) return present(cluster, kind, stored);
  const mostBytes = kind.custom || resource === DEFINITIONS ? MOST_STORED_BYTES : 2 * MOST_STORED_BYTES;
  if (dryRun) return present(cluster, kind, next);
  const written = cluster.storage.put(resource, next, mostBytes);
  setResidue(written, residue);
  for (const quota of quotas) putAsServer(cluster, quota, "status");
  return present(cluster, kind, written);
}

/** What a write in another version than the stored one leaves alone, and so must not change by its conversion. */
function untouchedParts({ request }: Call, object: KubeObject, stored: KubeObject): ("spec" | "status")[] {
  const isIdleApply =
    request.body.mediaType === PATCH_TYPES.apply && haveSameContent(object, converted(stored, object.apiVersion));
  if (isIdleApply || request.verb.startsWith("delete")) return ["spec", "status"];
  return [request.subresource === "status" ? "spec" : "status"];
}

/** Removes `stored`, unless another write came first. */
export function commitRemoval(call: Call, stored: KubeObject, dryRun: boolean): boolean {
  if (findStored(call, stored.metadata.name) !== stored) return false;
  if (!dryRun) call.cluster.storage.remove(storageKeyOf(call.kind), stored);
  return true;
}
