import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import type { Advice } from "./advice.ts";

/** The volume types that left Kubernetes, with the first release in which each no longer works. */
const REMOVED_VOLUME_TYPES = {
  photonPersistentDisk: "1.16",
  scaleIO: "1.22",
  flocker: "1.25",
  quobyte: "1.25",
  storageos: "1.25",
  glusterfs: "1.26",
  cephfs: "1.31",
  rbd: "1.31",
};

type VolumeType = keyof typeof REMOVED_VOLUME_TYPES;

const VOLUME_TYPES = Object.keys(REMOVED_VOLUME_TYPES) as VolumeType[];

export function warnOfVolumeType(source: { readonly [Type in VolumeType]?: object }, advice: Advice): void {
  const type = VOLUME_TYPES.find((each) => source[each]);
  if (!type) return;
  // The server has a capital where the field has none.
  const step = type === "storageos" ? "storageOS" : type;
  advice.warn(step, `deprecated, and has not worked since ${REMOVED_VOLUME_TYPES[type]}: use a CSI driver`);
}

export function warnOfAnnotation(metadata: ObjectMeta | undefined, key: string, remedy: string, advice: Advice): void {
  if (metadata?.annotations?.[key] !== undefined) advice.warn(`metadata.annotations[${key}]`, `deprecated: ${remedy}`);
}
