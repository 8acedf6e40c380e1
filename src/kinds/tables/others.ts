import { lazy } from "../../kube/awaitable.ts";
import { clusterRoleBinding, roleBinding } from "../access/bindings.ts";
import { namespace } from "../access/namespace.ts";
import * as reviews from "../access/reviews.ts";
import { clusterRole, role } from "../access/roles.ts";
import { serviceAccount } from "../access/service-account.ts";
import { certificateSigningRequest } from "../access/signing-request.ts";
import { apiService } from "../api-service.ts";
import { autoscalerV1, autoscalerV2 } from "../autoscaling/autoscaler.ts";
import { scale } from "../autoscaling/scale.ts";
import { podCertificateRequest } from "../certificates/pod-request.ts";
import { clusterTrustBundle } from "../certificates/trust-bundle.ts";
import { configMap } from "../data/config-map.ts";
import { secret } from "../data/secret.ts";
import { defaultClaim, defaultClaimTemplate } from "../devices/defaults.ts";
import { resourceSlice } from "../devices/resource-slice.ts";
import { deviceTaintRule } from "../devices/taints.ts";
import { coreEvent, event } from "../event.ts";
import { flowSchema } from "../flow-control/flow-schema.ts";
import { priorityLevelConfiguration } from "../flow-control/priority-level.ts";
import { disruptionBudget } from "../limits/disruption-budget.ts";
import { limitRange } from "../limits/limit-range.ts";
import { resourceQuota } from "../limits/resource-quota.ts";
import { ipAddress, serviceCidr } from "../networking/allocation.ts";
import { ingress } from "../networking/ingress.ts";
import { ingressClass } from "../networking/ingress-class.ts";
import { networkPolicy } from "../networking/network-policy.ts";
import { binding } from "../pod/subresources/binding.ts";
import { eviction } from "../pod/subresources/eviction.ts";
import { podTemplate } from "../pod/template.ts";
import { lease } from "../scheduling/lease.ts";
import { node } from "../scheduling/node.ts";
import { priorityClass } from "../scheduling/priority-class.ts";
import { runtimeClass } from "../scheduling/runtime-class.ts";
import { endpointSlice } from "../service/endpoint-slice.ts";
import { endpoints } from "../service/endpoints.ts";
import { service } from "../service/service.ts";
import { volumeAttachment } from "../storage/attachment.ts";
import { persistentVolumeClaim } from "../storage/claim.ts";
import { csiDriver, csiNode, csiStorageCapacity } from "../storage/csi.ts";
import { storageClass, volumeAttributesClass } from "../storage/storage-class.ts";
import { storageVersionMigration } from "../storage/version-migration.ts";
import { persistentVolume } from "../storage/volume.ts";
import { replicationController } from "../workloads/replication-controller.ts";
import type { Table } from "./table.ts";

/** Every kind that no other table has. */
export const KINDS: Table = {
  "v1/Binding": binding,
  "v1/ConfigMap": configMap,
  "v1/Endpoints": endpoints,
  "v1/Event": coreEvent,
  "v1/LimitRange": limitRange,
  "v1/Namespace": namespace,
  "v1/Node": node,
  "v1/PersistentVolume": persistentVolume,
  "v1/PersistentVolumeClaim": persistentVolumeClaim,
  "v1/PodTemplate": podTemplate,
  "v1/ReplicationController": replicationController,
  "v1/ResourceQuota": resourceQuota,
  "v1/Secret": secret,
  "v1/Service": service,
  "v1/ServiceAccount": serviceAccount,
  "apiregistration.k8s.io/v1/APIService": apiService,
  "authentication.k8s.io/v1/SelfSubjectReview": reviews.selfSubjectReview,
  "authentication.k8s.io/v1/TokenRequest": reviews.tokenRequest,
  "authentication.k8s.io/v1/TokenReview": reviews.tokenReview,
  "authorization.k8s.io/v1/LocalSubjectAccessReview": reviews.localSubjectAccessReview,
  "authorization.k8s.io/v1/SelfSubjectAccessReview": reviews.selfSubjectAccessReview,
  "authorization.k8s.io/v1/SelfSubjectRulesReview": reviews.selfSubjectRulesReview,
  "authorization.k8s.io/v1/SubjectAccessReview": reviews.subjectAccessReview,
  "autoscaling/v1/HorizontalPodAutoscaler": autoscalerV1,
  "autoscaling/v1/Scale": scale,
  "autoscaling/v2/HorizontalPodAutoscaler": autoscalerV2,
  "certificates.k8s.io/v1/CertificateSigningRequest": certificateSigningRequest,
  "certificates.k8s.io/v1/ClusterTrustBundle": clusterTrustBundle,
  "certificates.k8s.io/v1/PodCertificateRequest": podCertificateRequest,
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
  "policy/v1/Eviction": eviction,
  "policy/v1/PodDisruptionBudget": disruptionBudget,
  "rbac.authorization.k8s.io/v1/ClusterRole": clusterRole,
  "rbac.authorization.k8s.io/v1/ClusterRoleBinding": clusterRoleBinding,
  "rbac.authorization.k8s.io/v1/Role": role,
  "rbac.authorization.k8s.io/v1/RoleBinding": roleBinding,
  "resource.k8s.io/v1/DeviceClass": {
    load: lazy(async () => (await import("../devices/device-class.ts")).deviceClass),
  },
  "resource.k8s.io/v1/DeviceTaintRule": deviceTaintRule,
  "resource.k8s.io/v1/ResourceClaim": {
    defaults: defaultClaim,
    load: lazy(async () => (await import("../devices/resource-claim.ts")).resourceClaim),
  },
  "resource.k8s.io/v1/ResourceClaimTemplate": {
    defaults: defaultClaimTemplate,
    load: lazy(async () => (await import("../devices/resource-claim.ts")).resourceClaimTemplate),
  },
  "resource.k8s.io/v1/ResourceSlice": resourceSlice,
  "scheduling.k8s.io/v1/PriorityClass": priorityClass,
  "storage.k8s.io/v1/CSIDriver": csiDriver,
  "storage.k8s.io/v1/CSINode": csiNode,
  "storage.k8s.io/v1/CSIStorageCapacity": csiStorageCapacity,
  "storage.k8s.io/v1/StorageClass": storageClass,
  "storage.k8s.io/v1/VolumeAttachment": volumeAttachment,
  "storage.k8s.io/v1/VolumeAttributesClass": volumeAttributesClass,
  "storagemigration.k8s.io/v1/StorageVersionMigration": storageVersionMigration,
};
