// What the server's registry says of its resources, and their Go types do not.
import type { PackedSubResource } from "../../src/schema/pack.ts";

/** By resource. Events have theirs in both groups. */
export const SHORT_NAMES: Readonly<Record<string, readonly string[]>> = {
  certificatesigningrequests: ["csr"],
  componentstatuses: ["cs"],
  configmaps: ["cm"],
  cronjobs: ["cj"],
  customresourcedefinitions: ["crd", "crds"],
  daemonsets: ["ds"],
  deployments: ["deploy"],
  endpoints: ["ep"],
  events: ["ev"],
  horizontalpodautoscalers: ["hpa"],
  ingresses: ["ing"],
  ipaddresses: ["ip"],
  limitranges: ["limits"],
  namespaces: ["ns"],
  networkpolicies: ["netpol"],
  nodes: ["no"],
  persistentvolumeclaims: ["pvc"],
  persistentvolumes: ["pv"],
  poddisruptionbudgets: ["pdb"],
  pods: ["po"],
  priorityclasses: ["pc"],
  replicasets: ["rs"],
  replicationcontrollers: ["rc"],
  resourcequotas: ["quota"],
  serviceaccounts: ["sa"],
  services: ["svc"],
  statefulsets: ["sts"],
  storageclasses: ["sc"],
  volumeattributesclasses: ["vac"],
};

const IN_ALL =
  /^(?:pods|services|replicationcontrollers|(?:daemon|replica|stateful)sets|deployments|(?:cron)?jobs|horizontalpodautoscalers)$/;

export function categoriesOf(group: string, resource: string): string[] | undefined {
  if (/^(?:admissionregistration|apiextensions|apiregistration)\./.test(group)) return ["api-extensions"];
  return IN_ALL.test(resource) ? ["all"] : undefined;
}

const connect = (name: string, kind: string): PackedSubResource => ({ name, verbs: ["create", "get"], kind });
const create = (name: string, kind: string): PackedSubResource => ({ name, verbs: ["create"], kind });
const proxy = (kind: string): PackedSubResource => ({
  name: "proxy",
  verbs: ["create", "delete", "get", "patch", "update"],
  kind,
});
const SCALE = { name: "scale", kind: "autoscaling/v1/Scale" };

/** Those besides `status`, which every stored kind with a status has. */
export function otherSubResources(resource: string, minor: number): PackedSubResource[] {
  switch (resource) {
    case "pods":
      return [
        connect("attach", "v1/PodAttachOptions"),
        create("binding", "v1/Binding"),
        { name: "ephemeralcontainers" },
        create("eviction", "policy/v1/Eviction"),
        connect("exec", "v1/PodExecOptions"),
        { name: "log", verbs: ["get"] },
        connect("portforward", "v1/PodPortForwardOptions"),
        proxy("v1/PodProxyOptions"),
        ...(minor >= 32 ? [{ name: "resize" }] : []),
      ];
    case "nodes":
      return [proxy("v1/NodeProxyOptions")];
    case "services":
      return [proxy("v1/ServiceProxyOptions")];
    case "namespaces":
      return [{ name: "finalize", verbs: ["update"] }];
    case "serviceaccounts":
      return [create("token", "authentication.k8s.io/v1/TokenRequest")];
    case "certificatesigningrequests":
      return [{ name: "approval" }];
    case "deployments":
    case "replicasets":
    case "replicationcontrollers":
    case "statefulsets":
      return [SCALE];
    default:
      return [];
  }
}

/** Where a client's verbs, by the markers on its type, are not the server's. */
export const VERBS: Readonly<Record<string, readonly string[]>> = {
  "v1/Binding": ["create"],
  "v1/ComponentStatus": ["get", "list"],
  "v1/Service": ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"],
};

/** Types that are kept for old clients, or sent to webhooks, and whose markers do not say that they went. */
export const UNSERVED =
  /^(?:(?:imagepolicy|networking|node|rbac\.authorization)\.k8s\.io\/v1alpha1\/|scheduling\.k8s\.io\/v1alpha1\/PriorityClass$)/;

/** The last beta that was on by default. Every later one has to be asked for. */
export const DEFAULT_BETA = "flowcontrol.apiserver.k8s.io/v1beta3";

/** Lists and maps that are never written when empty, but that the server's defaults or rules tell from absent ones. */
export const KEPT_WHEN_EMPTY = [
  "io.k8s.api.autoscaling.v2.HPAScalingRules.policies",
  "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps.dependencies",
];
