import { copy } from "../kube/json.ts";
import { pathSegmentFault } from "../kube/names.ts";
import { clusterRoleBinding, roleBinding } from "./access/bindings.ts";
import { namespace } from "./access/namespace.ts";
import { clusterRole, role } from "./access/roles.ts";
import { serviceAccount } from "./access/service-account.ts";
import { autoscalerV1, autoscalerV2 } from "./autoscaling/autoscaler.ts";
import { configMap } from "./data/config-map.ts";
import { secret } from "./data/secret.ts";
import { defineKind } from "./define-kind.ts";
import type { KindRules } from "./kind.ts";
import { disruptionBudget } from "./limits/disruption-budget.ts";
import { limitRange } from "./limits/limit-range.ts";
import { resourceQuota } from "./limits/resource-quota.ts";
import { ingress } from "./networking/ingress.ts";
import { ingressClass } from "./networking/ingress-class.ts";
import { networkPolicy } from "./networking/network-policy.ts";
import { priorityClass } from "./scheduling/priority-class.ts";
import { endpointSlice } from "./service/endpoint-slice.ts";
import { endpoints } from "./service/endpoints.ts";
import { service } from "./service/service.ts";
import { persistentVolumeClaim } from "./storage/claim.ts";
import { storageClass, volumeAttributesClass } from "./storage/storage-class.ts";

/** By `apiVersion/Kind`, or `apiVersion/Kind/subresource`. */
const RULES: Record<string, KindRules> = {
  // Workloads
  // Everything else
  "v1/ConfigMap": configMap,
  "v1/Endpoints": endpoints,
  "v1/LimitRange": limitRange,
  "v1/Namespace": namespace,
  "v1/PersistentVolumeClaim": persistentVolumeClaim,
  "v1/ResourceQuota": resourceQuota,
  "v1/Secret": secret,
  "v1/Service": service,
  "v1/ServiceAccount": serviceAccount,
  "autoscaling/v1/HorizontalPodAutoscaler": autoscalerV1,
  "autoscaling/v2/HorizontalPodAutoscaler": autoscalerV2,
  "discovery.k8s.io/v1/EndpointSlice": endpointSlice,
  "networking.k8s.io/v1/Ingress": ingress,
  "networking.k8s.io/v1/IngressClass": ingressClass,
  "networking.k8s.io/v1/NetworkPolicy": networkPolicy,
  "policy/v1/PodDisruptionBudget": disruptionBudget,
  "rbac.authorization.k8s.io/v1/ClusterRole": clusterRole,
  "rbac.authorization.k8s.io/v1/ClusterRoleBinding": clusterRoleBinding,
  "rbac.authorization.k8s.io/v1/Role": role,
  "rbac.authorization.k8s.io/v1/RoleBinding": roleBinding,
  "scheduling.k8s.io/v1/PriorityClass": priorityClass,
  "storage.k8s.io/v1/StorageClass": storageClass,
  "storage.k8s.io/v1/VolumeAttributesClass": volumeAttributesClass,
};

const metadataOnly = defineKind({ name: pathSegmentFault, allowsBareFinalizers: true });

const statusOnly = defineKind({
  name: pathSegmentFault,
  allowsBareFinalizers: true,
  prepare(object, { old }) {
    if (old?.spec) object.spec = copy(old.spec);
  },
});

/** A kind without rules of its own is held only to what every object's metadata must satisfy. */
export function builtInRules(apiVersion: string, kind: string, subResource = ""): KindRules {
  const rules = RULES[`${apiVersion}/${kind}`] ?? metadataOnly;
  if (!subResource) return rules;
  const own = RULES[`${apiVersion}/${kind}/${subResource}`] ?? (subResource === "status" ? statusOnly : metadataOnly);
  return { ...own, defaults: rules.defaults };
}
