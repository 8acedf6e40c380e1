import type { ResourceClaimSpec, ResourceClaimTemplateSpec } from "../../../schemas/types/resource-v1.ts";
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
    match: { kinds: KINDS, operations: ["CREATE"] },
    reads: ["v1/Namespace"],
    validate({ object, request, cluster, deny }) {
      const { devices } = claimSpecOf(object);
      const index = devices?.requests?.findIndex(({ exactly }) => exactly?.adminAccess) ?? -1;
      if (index < 0) return;
      return after(cluster.get("v1/Namespace", request.namespace), (namespace) => {
        if (namespace?.metadata.labels?.[LABEL] === "true") return;
        // The server leaves `exactly`, and a template's second `spec`, out of this path.
        const field = `spec.devices.requests[${index}].adminAccess`;
        const message = `adminAccess needs the label ${LABEL}=true on the namespace "${request.namespace}"`;
        deny(message, { code: 422, field, reason: "FieldValueForbidden" });
      });
    },
  });
}

function claimSpecOf({ kind, spec }: DeepReadonly<KubeObject>): ResourceClaimSpec {
  return kind === "ResourceClaim" ? (spec as ResourceClaimSpec) : (spec as ResourceClaimTemplateSpec).spec;
}
