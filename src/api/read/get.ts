import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { getStored } from "../registry/stored.ts";
import { present } from "../registry/versions.ts";
import type { Answer } from "../request.ts";
import { asPatched } from "../write/residue.ts";
import { requestedVersion } from "./options.ts";

export async function get(call: Call): Promise<Answer<KubeObject>> {
  requestedVersion(call);
  const stored = getStored(call);
  // A Service is tidied as it is read, but not through its status.
  const object = call.request.subresource ? (asPatched(stored) as KubeObject) : stored;
  return { code: 200, body: await present(call.cluster, call.kind, object) };
}
