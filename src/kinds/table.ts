import { type Awaitable, after, lazy } from "../kube/awaitable.ts";
import { getKey } from "../kube/json.ts";
import type { KindSchema } from "../schema/schemas.ts";
import { clusterRoleBinding, roleBinding } from "./access/bindings.ts";
import { namespace } from "./access/namespace.ts";
import * as reviews from "./access/reviews.ts";
import { clusterRole, role } from "./access/roles.ts";
import { serviceAccount } from "./access/service-account.ts";
import { certificateSigningRequest } from "./access/signing-request.ts";
import {
  defaultBinding,
  defaultMutatingWebhooks,
  defaultPolicy,
  defaultWebhooks,
} from "./admission-control/defaults.ts";
import { apiService } from "./api-service.ts";
import { autoscalerV1, autoscalerV2 } from "./autoscaling/autoscaler.ts";
import { scale } from "./autoscaling/scale.ts";
import { cronJob } from "./batch/cron-job.ts";
import { job } from "./batch/job.ts";
import { podCertificateRequest } from "./certificates/pod-request.ts";
import { clusterTrustBundle } from "./certificates/trust-bundle.ts";
import { configMap } from "./data/config-map.ts";
import { secret } from "./data/secret.ts";
import { defaultDefinition } from "./definition/defaults.ts";
import { defaultClaim, defaultClaimTemplate } from "./devices/defaults.ts";
import { resourceSlice } from "./devices/resource-slice.ts";
import { deviceTaintRule } from "./devices/taints.ts";
import { coreEvent, event } from "./event.ts";
import { metadataOnly, statusOnly } from "./fallbacks.ts";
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
import { eviction } from "./pod/subresources/eviction.ts";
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
import { storageVersionMigration } from "./storage/version-migration.ts";
import { persistentVolume } from "./storage/volume.ts";
import type { Server, Strategy } from "./strategy.ts";
import { controllerRevision } from "./workloads/controller-revision.ts";
import { daemonSet } from "./workloads/daemon-set.ts";
import { deployment } from "./workloads/deployment.ts";
import { replicaSet } from "./workloads/replica-set.ts";
import { replicationController } from "./workloads/replication-controller.ts";
import { statefulSet } from "./workloads/stateful-set.ts";

/** A kind whose checks need CEL or re2js, which take longer to load than all the other kinds together. */
interface LazyStrategy {
  defaults?(object: object, server: Server): void;
  load(): Awaitable<Strategy>;
}

/** By `apiVersion/Kind`. */
const KINDS: Record<string, Strategy | LazyStrategy> = {
  "v1/Binding": binding,
  "v1/ConfigMap": configMap,
  "v1/Endpoints": endpoints,
  "v1/Event": coreEvent,
  "v1/LimitRange": limitRange,
  "v1/Namespace": namespace,
  "v1/Node": node,
  "v1/PersistentVolume": persistentVolume,
  "v1/PersistentVolumeClaim": persistentVolumeClaim,
  "v1/Pod": pod,
  "v1/PodTemplate": podTemplate,
  "v1/ReplicationController": replicationController,
  "v1/ResourceQuota": resourceQuota,
  "v1/Secret": secret,
  "v1/Service": service,
  "v1/ServiceAccount": serviceAccount,
  "admissionregistration.k8s.io/v1/MutatingAdmissionPolicy": {
    defaults: defaultPolicy,
    load: lazy(async () => (await import("./admission-control/policies.ts")).mutatingAdmissionPolicy),
  },
  "admissionregistration.k8s.io/v1/MutatingAdmissionPolicyBinding": {
    defaults: defaultBinding,
    load: lazy(async () => (await import("./admission-control/policies.ts")).mutatingAdmissionPolicyBinding),
  },
  "admissionregistration.k8s.io/v1/MutatingWebhookConfiguration": {
    defaults: defaultMutatingWebhooks,
    load: lazy(async () => (await import("./admission-control/webhooks.ts")).webhookConfiguration),
  },
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy": {
    defaults: defaultPolicy,
    load: lazy(async () => (await import("./admission-control/policies.ts")).validatingAdmissionPolicy),
  },
  "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding": {
    defaults: defaultBinding,
    load: lazy(async () => (await import("./admission-control/policies.ts")).validatingAdmissionPolicyBinding),
  },
  "admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration": {
    defaults: defaultWebhooks,
    load: lazy(async () => (await import("./admission-control/webhooks.ts")).webhookConfiguration),
  },
  "apiextensions.k8s.io/v1/CustomResourceDefinition": {
    defaults: defaultDefinition,
    load: lazy(async () => (await import("./definition/definition.ts")).customResourceDefinition),
  },
  "apiregistration.k8s.io/v1/APIService": apiService,
  "apps/v1/ControllerRevision": controllerRevision,
  "apps/v1/DaemonSet": daemonSet,
  "apps/v1/Deployment": deployment,
  "apps/v1/ReplicaSet": replicaSet,
  "apps/v1/StatefulSet": statefulSet,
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
  "batch/v1/CronJob": cronJob,
  "batch/v1/Job": job,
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
    load: lazy(async () => (await import("./devices/device-class.ts")).deviceClass),
  },
  "resource.k8s.io/v1/DeviceTaintRule": deviceTaintRule,
  "resource.k8s.io/v1/ResourceClaim": {
    defaults: defaultClaim,
    load: lazy(async () => (await import("./devices/resource-claim.ts")).resourceClaim),
  },
  "resource.k8s.io/v1/ResourceClaimTemplate": {
    defaults: defaultClaimTemplate,
    load: lazy(async () => (await import("./devices/resource-claim.ts")).resourceClaimTemplate),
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

/** Versions on the way to v1 whose kinds already had its fields and rules. */
const LIKE_V1 = new Map(
  [
    "admissionregistration.k8s.io/v1alpha1",
    "admissionregistration.k8s.io/v1beta1",
    "certificates.k8s.io/v1alpha1",
    "certificates.k8s.io/v1beta1",
    "flowcontrol.apiserver.k8s.io/v1beta3",
    "networking.k8s.io/v1beta1",
    "resource.k8s.io/v1beta2",
    "storage.k8s.io/v1alpha1",
    "storage.k8s.io/v1beta1",
    "storagemigration.k8s.io/v1beta1",
  ].map((apiVersion) => [apiVersion, apiVersion.replace(/\/.*/, "/v1")]),
);

const customKinds = lazy(() => import("./custom/custom-rules.ts"));

/** The strategy for writes to a kind, or to one of its subresources. It is a promise only until its code is loaded. */
export function strategyOf(schema: KindSchema, subResource = ""): Awaitable<Strategy> {
  if (schema.custom) return after(customKinds(), ({ customRules }) => customRules(schema, subResource));
  const entry = entryOf(schema);
  if (!subResource && !("load" in entry)) return entry;
  return after("load" in entry ? entry.load() : entry, (whole) => ({
    ...(subResource ? subresourceOf(whole, subResource) : whole),
    defaults: entry.defaults,
  }));
}

/** A kind's defaults, which never have to be waited for. Those of a custom resource are part of its decoding. */
export function defaultsOf(schema: KindSchema): Pick<Strategy, "defaults"> {
  return schema.custom ? {} : entryOf(schema);
}

function entryOf({ apiVersion, kind }: KindSchema): Strategy | LazyStrategy {
  return KINDS[`${LIKE_V1.get(apiVersion) ?? apiVersion}/${kind}`] ?? metadataOnly;
}

/** A kind that exists for a subresource, as Scale does, has only one strategy. */
function subresourceOf(whole: Strategy, name: string): Strategy {
  return getKey(whole.subresources, name) ?? (name === "status" ? statusOnly : whole);
}
