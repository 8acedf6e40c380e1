import type * as apps from "../../schemas/types/apps-v1.ts";
import type * as autoscaling from "../../schemas/types/autoscaling-v2.ts";
import type * as batch from "../../schemas/types/batch-v1.ts";
import type * as core from "../../schemas/types/core-v1.ts";
import type { ObjectMeta } from "../../schemas/types/meta-v1.ts";
import type * as networking from "../../schemas/types/networking-v1.ts";
import type * as node from "../../schemas/types/node-v1.ts";
import type * as policy from "../../schemas/types/policy-v1.ts";
import type * as rbac from "../../schemas/types/rbac-v1.ts";
import type * as scheduling from "../../schemas/types/scheduling-v1.ts";
import type * as storage from "../../schemas/types/storage-v1.ts";

/** What every Kubernetes object has once it is decoded. */
export interface ObjectHeader {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

/** An object of a kind that has no entry in `Kinds`. */
export interface KubeObject extends ObjectHeader {
  [field: string]: unknown;
}

// The server's Go types hold these fields by value, so decoding always yields them.
type Decoded<T, Present extends keyof T = never> = T & ObjectHeader & Required<Pick<T, Present>>;

/** The type of each kind, by `apiVersion/Kind`. Augment this interface to type your own CRDs. */
export interface Kinds {
  "v1/ConfigMap": Decoded<core.ConfigMap>;
  "v1/LimitRange": Decoded<core.LimitRange, "spec">;
  "v1/Namespace": Decoded<core.Namespace>;
  "v1/Node": Decoded<core.Node, "spec">;
  "v1/PersistentVolume": Decoded<core.PersistentVolume, "spec">;
  "v1/PersistentVolumeClaim": Decoded<core.PersistentVolumeClaim, "spec">;
  "v1/Pod": Decoded<core.Pod, "spec">;
  "v1/PodTemplate": Decoded<core.PodTemplate, "template">;
  "v1/ReplicationController": Decoded<core.ReplicationController, "spec">;
  "v1/ResourceQuota": Decoded<core.ResourceQuota, "spec">;
  "v1/Secret": Decoded<core.Secret>;
  "v1/Service": Decoded<core.Service, "spec">;
  "v1/ServiceAccount": Decoded<core.ServiceAccount>;
  "apps/v1/DaemonSet": Decoded<apps.DaemonSet, "spec">;
  "apps/v1/Deployment": Decoded<apps.Deployment, "spec">;
  "apps/v1/ReplicaSet": Decoded<apps.ReplicaSet, "spec">;
  "apps/v1/StatefulSet": Decoded<apps.StatefulSet, "spec">;
  "autoscaling/v2/HorizontalPodAutoscaler": Decoded<autoscaling.HorizontalPodAutoscaler, "spec">;
  "batch/v1/CronJob": Decoded<batch.CronJob, "spec">;
  "batch/v1/Job": Decoded<batch.Job, "spec">;
  "networking.k8s.io/v1/Ingress": Decoded<networking.Ingress, "spec">;
  "networking.k8s.io/v1/IngressClass": Decoded<networking.IngressClass, "spec">;
  "networking.k8s.io/v1/NetworkPolicy": Decoded<networking.NetworkPolicy, "spec">;
  "node.k8s.io/v1/RuntimeClass": Decoded<node.RuntimeClass>;
  "policy/v1/PodDisruptionBudget": Decoded<policy.PodDisruptionBudget, "spec">;
  "rbac.authorization.k8s.io/v1/ClusterRole": Decoded<rbac.ClusterRole>;
  "rbac.authorization.k8s.io/v1/ClusterRoleBinding": Decoded<rbac.ClusterRoleBinding>;
  "rbac.authorization.k8s.io/v1/Role": Decoded<rbac.Role>;
  "rbac.authorization.k8s.io/v1/RoleBinding": Decoded<rbac.RoleBinding>;
  "scheduling.k8s.io/v1/PriorityClass": Decoded<scheduling.PriorityClass>;
  "storage.k8s.io/v1/StorageClass": Decoded<storage.StorageClass>;
}

/** `apiVersion/Kind`, such as `v1/Pod` or `apps/v1/Deployment`. */
export type KindName = keyof Kinds | (string & {});

export type ObjectOf<Name extends string> = Name extends keyof Kinds ? Kinds[Name] : KubeObject;

export interface GroupVersionKind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface GroupVersionResource {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
}

/** `apiVersion/Kind`, where the version may be `*`. Without a group it must look like one, unlike in `apps/Deployment`. */
export const KIND_NAME = /^(?:[a-z0-9.-]+\/(?:[a-z][a-z0-9-]*|\*)|v\d[a-z0-9]*|\*)\/[A-Z][\w-]*$/;

export function isNamespaces({ group, resource }: GroupVersionResource): boolean {
  return resource === "namespaces" && group === "";
}

export function apiVersionOf({ group, version }: { readonly group: string; readonly version: string }): string {
  return group ? `${group}/${version}` : version;
}

export function kindNameOf({ apiVersion, kind }: { readonly apiVersion: string; readonly kind: string }): string {
  return `${apiVersion}/${kind}`;
}

export function parseKindName(name: string): GroupVersionKind {
  const last = name.lastIndexOf("/");
  const apiVersion = name.slice(0, Math.max(0, last));
  const first = apiVersion.lastIndexOf("/");
  return { group: name.slice(0, Math.max(0, first)), version: apiVersion.slice(first + 1), kind: name.slice(last + 1) };
}

/** A guess at the resource's name, for a kind whose CRD is not at hand. */
export function likelyPlural(kind: string): string {
  const singular = kind.toLowerCase();
  if (/(s|x|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

export function checkKindName(name: string): void {
  if (KIND_NAME.test(name)) return;
  throw new Error(`"${name}" is no kind: write apiVersion/Kind, such as v1/Pod or apps/v1/Deployment`);
}
