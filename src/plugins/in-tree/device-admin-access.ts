import type {
  ResourceClaimSpec,
  ResourceClaimStatus,
  ResourceClaimTemplateSpec,
} from "../../../schemas/types/resource-v1.ts";
import { after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";

const LABEL = "resource.kubernetes.io/admin-access";
const KINDS = ["resource.k8s.io/v1/ResourceClaim", "resource.k8s.io/v1/ResourceClaimTemplate"] as const;

/** The API server has this among a claim's own rules. It is a plugin here, as no other rule reads a second object. */
export function deviceAdminAccess(): Plugin {
  return definePlugin({
    name: "DRAAdminAccess",
    match: { kinds: KINDS, operations: ["CREATE", "UPDATE"], subResources: ["", "status"] },
    reads: ["v1/Namespace"],
    validate({ object, oldObject, request, cluster, deny }) {
      const field = oldObject ? !allocatedIn(oldObject) && allocatedIn(object) : requestedIn(object);
      if (!field) return;
      return after(cluster.get("v1/Namespace", request.namespace), (namespace) => {
        if (namespace?.metadata.labels?.[LABEL] === "true") return;
        const message = `adminAccess needs the label ${LABEL}=true on the namespace "${request.namespace}"`;
        deny(message, { code: 422, field, reason: "FieldValueForbidden" });
      });
    },
  });
}

/** The path of the first request for admin access. The server leaves out `exactly`, and a template's second `spec`. */
function requestedIn(claim: DeepReadonly<KubeObject>): string | undefined {
  const index = claimSpecOf(claim).devices?.requests?.findIndex(({ exactly }) => exactly?.adminAccess) ?? -1;
  return index < 0 ? undefined : `spec.devices.requests[${index}].adminAccess`;
}

function allocatedIn({ status }: DeepReadonly<KubeObject>): string | undefined {
  const results = (status as ResourceClaimStatus | undefined)?.allocation?.devices?.results;
  const index = results?.findIndex(({ adminAccess }) => adminAccess) ?? -1;
  return index < 0 ? undefined : `status.allocation.devices.results[${index}].adminAccess`;
}

function claimSpecOf({ kind, spec }: DeepReadonly<KubeObject>): ResourceClaimSpec {
  return kind === "ResourceClaim" ? (spec as ResourceClaimSpec) : (spec as ResourceClaimTemplateSpec).spec;
}
