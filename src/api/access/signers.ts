// The admission plugins CertificateApproval, CertificateSigning and ClusterTrustBundleAttest, which ask RBAC.
import { equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { forbidden } from "../errors.ts";
import { isAllowed } from "./authorize.ts";
import { changesOnlyOwnership } from "./escalation.ts";

const CERTIFICATES = "certificates.k8s.io";

/** Throws if a write acts for a signer, and its user may not. */
export function checkSigner(call: Call, object: KubeObject, old: KubeObject | undefined): void {
  const { cluster, kind, request } = call;
  if (kind.group !== CERTIFICATES) return;
  const verb = actOf(call, object, old);
  const { signerName } = object.spec as { signerName?: string };
  if (!verb || !signerName) return;

  const mayActFor = (name: string): boolean =>
    isAllowed(cluster, request.user, { verb, group: CERTIFICATES, resource: "signers", name });
  if (mayActFor(signerName) || mayActFor(`${signerName.split("/")[0]}/*`)) return;
  const problem = `user "${request.user.username}" lacks the verb ${verb} on the signer "${signerName}"`;
  throw forbidden(kind, object.metadata.name ?? "", problem);
}

function actOf({ request }: Call, object: KubeObject, old: KubeObject | undefined): string | undefined {
  const { resource, subresource } = request;
  if (resource === "clustertrustbundles") return changesOnlyOwnership(object, old) ? undefined : "attest";
  if (subresource === "approval") return "approve";
  return subresource === "status" && !equal(object.status, old?.status) ? "sign" : undefined;
}
