import type { JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { AdmitResult } from "../../pipeline/result.ts";
import type { AdmitRequest } from "../../pipeline/write/admit-request.ts";
import type { PendingWrite } from "../../pipeline/write/pending-write.ts";
import type { Call } from "../cluster.ts";
import { Refusal } from "../errors.ts";
import { LONGEST_WRITE_MS } from "../storage/races.ts";
import type { WriteOptions } from "./options.ts";
import { unreadable } from "./proposal.ts";

/** Starts a write in the pipeline. `undecodable` makes the refusal for an object that cannot be decoded. */
export async function begin(
  { cluster, request }: Call,
  input: AdmitRequest,
  undecodable?: (problem: string) => Refusal,
): Promise<PendingWrite> {
  const { group, version, resource, subresource: subResource, namespace, name, user: userInfo } = request;
  const target = { resource: { group, version, resource }, subResource, namespace, name, userInfo };
  const write = await cluster.admission.begin(
    { ...target, ...input },
    { isOldStored: true, timeoutMs: LONGEST_WRITE_MS },
  );
  if (!("allowed" in write)) return write;
  throw undecodable && write.deniedBy.name === "decoding"
    ? undecodable(write.status.message)
    : new Refusal(write.status);
}

/** Starts a create, or a change to `live`. */
export function beginWrite(
  call: Call,
  options: WriteOptions,
  sent: JsonObject,
  live: KubeObject | undefined,
): Promise<PendingWrite> {
  const { dryRun, fieldValidation, given } = options;
  const input: AdmitRequest = {
    operation: live ? "UPDATE" : "CREATE",
    object: sent,
    oldObject: live,
    dryRun,
    fieldValidation,
    options: { apiVersion: "meta.k8s.io/v1", kind: live ? "UpdateOptions" : "CreateOptions", ...given },
  };
  return begin(call, input, (problem) => unreadable(call, options, problem));
}

/** Passes the warnings on to the client, and throws unless the write is admitted. */
export function conclude({ request }: Call, result: AdmitResult): KubeObject {
  for (const warning of result.warnings) request.warnings.add(warning);
  if (result.allowed) return result.object;
  throw new Refusal(result.status);
}
