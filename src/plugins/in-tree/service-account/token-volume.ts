import type { PodSpec, Volume } from "../../../../schemas/types/core-v1.ts";
import { generateName } from "../../../kube/names.ts";

const VOLUME_PREFIX = "kube-api-access-";
const MOUNT_PATH = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Mounts the account's token in each container that has nothing at the usual path. */
export function mountToken(spec: PodSpec, random: () => number): void {
  const containers = [...(spec.initContainers ?? []), ...(spec.containers ?? [])];
  const lacking = containers.filter(
    ({ volumeMounts }) => !volumeMounts?.some(({ mountPath }) => mountPath === MOUNT_PATH),
  );
  if (lacking.length === 0) return;
  let volume = spec.volumes?.find(({ name }) => name?.startsWith(VOLUME_PREFIX));
  if (!volume) {
    volume = tokenVolume(generateName(VOLUME_PREFIX, random));
    (spec.volumes ??= []).push(volume);
  }
  for (const container of lacking) {
    (container.volumeMounts ??= []).push({ name: volume.name, readOnly: true, mountPath: MOUNT_PATH });
  }
}

function tokenVolume(name: string): Volume {
  const namespace = { path: "namespace", fieldRef: { apiVersion: "v1", fieldPath: "metadata.namespace" } };
  const sources = [
    // This exact lifetime asks the server for a token that old clients can keep using.
    { serviceAccountToken: { expirationSeconds: 3607, path: "token" } },
    { configMap: { name: "kube-root-ca.crt", items: [{ key: "ca.crt", path: "ca.crt" }] } },
    { downwardAPI: { items: [namespace] } },
  ];
  return { name, projected: { sources, defaultMode: 0o644 } };
}
