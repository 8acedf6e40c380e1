import type * as core from "../../../../schemas/types/core-v1.ts";
import type { Gates } from "../../../release/gates.ts";
import { defaultClaimSpec } from "../../storage/claim-spec.ts";
import { defaultPullPolicy } from "../containers/image.ts";

const FILE_MODE = 0o644;

export function defaultVolume(volume: core.Volume, gates: Gates): void {
  if (!hasSource(volume)) volume.emptyDir = {};
  if (volume.image && gates.ImageVolume) volume.image.pullPolicy ??= defaultPullPolicy(volume.image.reference);
  if (volume.secret) volume.secret.defaultMode ??= FILE_MODE;
  if (volume.configMap) volume.configMap.defaultMode ??= FILE_MODE;
  if (volume.downwardAPI) {
    volume.downwardAPI.defaultMode ??= FILE_MODE;
    volume.downwardAPI.items?.forEach(defaultFieldRef);
  }
  if (volume.projected) {
    volume.projected.defaultMode ??= FILE_MODE;
    for (const { downwardAPI, serviceAccountToken } of volume.projected.sources ?? []) {
      downwardAPI?.items?.forEach(defaultFieldRef);
      if (serviceAccountToken) serviceAccountToken.expirationSeconds ??= 3600;
    }
  }
  if (volume.ephemeral?.volumeClaimTemplate) defaultClaimSpec(volume.ephemeral.volumeClaimTemplate.spec);
  defaultExternalSource(volume);
}

/** The defaults that a Pod's volume shares with a PersistentVolume. */
export function defaultExternalSource(source: core.Volume | core.PersistentVolumeSpec): void {
  const { hostPath, iscsi, rbd, azureDisk, scaleIO } = source;
  if (hostPath) hostPath.type ??= "";
  if (iscsi) iscsi.iscsiInterface ??= "default";
  if (rbd) {
    rbd.pool ??= "rbd";
    rbd.user ??= "admin";
    rbd.keyring ??= "/etc/ceph/keyring";
  }
  if (azureDisk) {
    azureDisk.cachingMode ??= "ReadWrite";
    azureDisk.fsType ??= "ext4";
    azureDisk.readOnly ??= false;
    azureDisk.kind ??= "Shared";
  }
  if (scaleIO) {
    scaleIO.storageMode ??= "ThinProvisioned";
    scaleIO.fsType ??= "xfs";
  }
}

export function defaultFieldRef({ fieldRef }: { fieldRef?: core.ObjectFieldSelector }): void {
  if (fieldRef) fieldRef.apiVersion ??= "v1";
}

/** A source from a newer schema counts too. */
function hasSource(volume: core.Volume): boolean {
  for (const field in volume) if (field !== "name") return true;
  return false;
}
