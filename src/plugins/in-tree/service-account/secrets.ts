import type { PodSpec, ServiceAccount, Volume } from "../../../../schemas/types/core-v1.ts";
import type { DeepReadonly } from "../../../kube/json.ts";
import { allContainers } from "../../../kube/pods.ts";

type Spec = DeepReadonly<PodSpec>;

/** The Secrets that a Pod uses and its account does not list, each with the account's field that should list it. */
export function unlistedSecrets(spec: Spec, account: DeepReadonly<ServiceAccount>): [field: string, name: string][] {
  const used = {
    secrets: [...(spec.volumes ?? []).map(({ secret }) => secret?.secretName), ...environmentSecrets(spec)],
    imagePullSecrets: (spec.imagePullSecrets ?? []).map(({ name = "" }) => name),
  };
  return (["secrets", "imagePullSecrets"] as const).flatMap((field) =>
    [...new Set(used[field])].flatMap((name): [string, string][] =>
      name === undefined || account[field]?.some((listed) => listed.name === name) ? [] : [[field, name]],
    ),
  );
}

/** A kubelet creates mirror Pods, and must not gain credentials through them. */
export function mirrorPodFaults(spec: Spec): string[] {
  const volumes = spec.volumes ?? [];
  const projections = volumes.flatMap(({ projected }) => projected?.sources ?? []);
  const uses = {
    "a ServiceAccount": spec.serviceAccountName || projections.some((source) => source.serviceAccountToken),
    "a Secret":
      spec.imagePullSecrets?.some(({ name }) => name) ||
      environmentSecrets(spec).some(Boolean) ||
      projections.some((source) => source.secret?.name) ||
      volumes.some(namesSecret),
  };
  return Object.entries(uses).flatMap(([what, isUsed]) => (isUsed ? [`a mirror pod cannot use ${what}`] : []));
}

function environmentSecrets(spec: Spec): (string | undefined)[] {
  return allContainers({ spec }).flatMap(({ env = [], envFrom = [] }) => [
    ...env.map(({ valueFrom }) => valueFrom?.secretKeyRef?.name),
    ...envFrom.map(({ secretRef }) => secretRef?.name),
  ]);
}

/** Every volume source that takes a Secret does so in one of these three fields. */
function namesSecret(volume: DeepReadonly<Volume>): boolean {
  const sources = Object.values(volume) as { secretName?: string; secretRef?: object; nodePublishSecretRef?: object }[];
  return sources.some((source) => source.secretName || source.secretRef || source.nodePublishSecretRef);
}
