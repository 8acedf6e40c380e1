import { copy } from "../kube/json.ts";
import { pathSegmentFault } from "../kube/names.ts";
import type { KindSchema } from "../schema/schemas.ts";
import { clusterRoleBinding, roleBinding } from "./access/bindings.ts";
import { namespace } from "./access/namespace.ts";
import { clusterRole, role } from "./access/roles.ts";
import { serviceAccount } from "./access/service-account.ts";
import { certificateSigningRequest } from "./access/signing-request.ts";
import { apiService } from "./api-service.ts";
import { autoscalerV1, autoscalerV2 } from "./autoscaling/autoscaler.ts";
import { scale } from "./autoscaling/scale.ts";
import { cronJob } from "./batch/cron-job.ts";
import { job } from "./batch/job.ts";
import { configMap } from "./data/config-map.ts";
import { secret } from "./data/secret.ts";
import { defineKind } from "./define-kind.ts";
import { coreEvent, event } from "./event.ts";
import { flowSchema } from "./flow-control/flow-schema.ts";
import { priorityLevelConfiguration } from "./flow-control/priority-level.ts";
import { disruptionBudget } from "./limits/disruption-budget.ts";
import { limitRange } from "./limits/limit-range.ts";
import { resourceQuota } from "./limits/resource-quota.ts";
import { ipAddress, serviceCidr } from "./networking/allocation.ts";
import { ingress } from "./networking/ingress.ts";
import { ingressClass } from "./networking/ingress-class.ts";
import { networkPolicy } from "./networking/network-policy.ts";
import { pod } from "./pod/pod.ts";
import { binding } from "./pod/subresources/binding.ts";
import { podEphemeralContainers } from "./pod/subresources/ephemeral-containers.ts";
import { podResize } from "./pod/subresources/resize.ts";
import { podStatus } from "./pod/subresources/status.ts";
import { podTemplate } from "./pod/template.ts";
import { lease } from "./scheduling/lease.ts";
import { node } from "./scheduling/node.ts";
import { priorityClass } from "./scheduling/priority-class.ts";
import { runtimeClass } from "./scheduling/runtime-class.ts";
import { endpointSlice } from "./service/endpoint-slice.ts";
import { endpoints } from "./service/endpoints.ts";
import { service } from "./service/service.ts";
import { volumeAttachment } from "./storage/attachment.ts";
import { persistentVolumeClaim } from "./storage/claim.ts";
import { csiDriver, csiNode, csiStorageCapacity } from "./storage/csi.ts";
import { storageClass, volumeAttributesClass } from "./storage/storage-class.ts";
import { persistentVolume } from "./storage/volume.ts";
import type { KindRules } from "./strategy.ts";
import { controllerRevision } from "./workloads/controller-revision.ts";
import { daemonSet } from "./workloads/daemon-set.ts";
import { deployment } from "./workloads/deployment.ts";
import { replicaSet } from "./workloads/replica-set.ts";
import { replicationController } from "./workloads/replication-controller.ts";
import { statefulSet } from "./workloads/stateful-set.ts";
import { deploymentStatus, workloadStatus } from "./workloads/status.ts";

/** By `apiVersion/Kind`, or `apiVersion/Kind/subresource`. rules.ts adds the rest. */
export const KINDS_WITHOUT_CEL: Record<string, KindRules> = {
  // Workloads
  "v1/Binding": binding,
  "v1/Pod": pod,
  "v1/PodTemplate": podTemplate,
  "v1/ReplicationController": replicationController,
  "apps/v1/ControllerRevision": controllerRevision,
  "apps/v1/DaemonSet": daemonSet,
  "apps/v1/Deployment": deployment,
  "apps/v1/ReplicaSet": replicaSet,
  "apps/v1/StatefulSet": statefulSet,
  "batch/v1/CronJob": cronJob,
  "batch/v1/Job": job,

  // Their subresources
  "v1/Binding/binding": binding,
  "v1/Pod/ephemeralcontainers": podEphemeralContainers,
  "v1/Pod/resize": podResize,
  "v1/Pod/status": podStatus,
  "v1/ReplicationController/status": workloadStatus,
  "apps/v1/DaemonSet/status": workloadStatus,
  "apps/v1/Deployment/status": deploymentStatus,
  "apps/v1/ReplicaSet/status": workloadStatus,
  "apps/v1/StatefulSet/status": workloadStatus,
  "batch/v1/Job/status": workloadStatus,

  // Everything else
  "v1/ConfigMap": configMap,
  "v1/Endpoints": endpoints,
  "v1/Event": coreEvent,
  "v1/LimitRange": limitRange,
  "v1/Namespace": namespace,
  "v1/Node": node,
  "v1/PersistentVolume": persistentVolume,
  "v1/PersistentVolumeClaim": persistentVolumeClaim,
  "v1/ResourceQuota": resourceQuota,
  "v1/Secret": secret,
  "v1/Service": service,
  "v1/ServiceAccount": serviceAccount,
  "apiregistration.k8s.io/v1/APIService": apiService,
  "autoscaling/v1/HorizontalPodAutoscaler": autoscalerV1,
  "autoscaling/v1/Scale/scale": scale,
  "autoscaling/v2/HorizontalPodAutoscaler": autoscalerV2,
  "certificates.k8s.io/v1/CertificateSigningRequest": certificateSigningRequest,
  "coordination.k8s.io/v1/Lease": lease,
  "discovery.k8s.io/v1/EndpointSlice": endpointSlice,
  "events.k8s.io/v1/Event": event,
  "flowcontrol.apiserver.k8s.io/v1/FlowSchema": flowSchema,
  "flowcontrol.apiserver.k8s.io/v1/PriorityLevelConfiguration": priorityLevelConfiguration,
  "networking.k8s.io/v1/IPAddress": ipAddress,
  "networking.k8s.io/v1/Ingress": ingress,
  "networking.k8s.io/v1/IngressClass": ingressClass,
  "networking.k8s.io/v1/NetworkPolicy": networkPolicy,
  "networking.k8s.io/v1/ServiceCIDR": serviceCidr,
  "node.k8s.io/v1/RuntimeClass": runtimeClass,
  "policy/v1/PodDisruptionBudget": disruptionBudget,
  "rbac.authorization.k8s.io/v1/ClusterRole": clusterRole,
  "rbac.authorization.k8s.io/v1/ClusterRoleBinding": clusterRoleBinding,
  "rbac.authorization.k8s.io/v1/Role": role,
  "rbac.authorization.k8s.io/v1/RoleBinding": roleBinding,
  "scheduling.k8s.io/v1/PriorityClass": priorityClass,
  "storage.k8s.io/v1/CSIDriver": csiDriver,
  "storage.k8s.io/v1/CSINode": csiNode,
  "storage.k8s.io/v1/CSIStorageCapacity": csiStorageCapacity,
  "storage.k8s.io/v1/StorageClass": storageClass,
  "storage.k8s.io/v1/VolumeAttachment": volumeAttachment,
  "storage.k8s.io/v1/VolumeAttributesClass": volumeAttributesClass,
};

/** Versions on the way to v1 whose kinds already had its fields and rules. */
const LIKE_V1 = new Map(
  [
    "admissionregistration.k8s.io/v1alpha1",
    "admissionregistration.k8s.io/v1beta1",
    "flowcontrol.apiserver.k8s.io/v1beta3",
    "networking.k8s.io/v1beta1",
    "resource.k8s.io/v1beta2",
    "storage.k8s.io/v1alpha1",
    "storage.k8s.io/v1beta1",
  ].map((apiVersion) => [apiVersion, apiVersion.replace(/\/.*/, "/v1")]),
);

const metadataOnly = defineKind({ name: pathSegmentFault, allowsBareFinalizers: true });

const statusOnly = defineKind({
  name: pathSegmentFault,
  allowsBareFinalizers: true,
  prepare(object, { old }) {
    if (old?.spec) object.spec = copy(old.spec);
  },
});

/** A kind without rules of its own is held only to what every object's metadata must satisfy. */
export function builtInRules({ apiVersion, kind }: KindSchema, subResource = "", table = KINDS_WITHOUT_CEL): KindRules {
  const key = `${LIKE_V1.get(apiVersion) ?? apiVersion}/${kind}`;
  const rules = table[key] ?? metadataOnly;
  if (!subResource) return rules;
  const own = table[`${key}/${subResource}`] ?? (subResource === "status" ? statusOnly : metadataOnly);
  return { ...own, defaults: rules.defaults };
}
