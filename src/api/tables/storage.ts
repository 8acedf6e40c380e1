import type { PersistentVolume, PersistentVolumeClaim } from "../../../schemas/types/core-v1.ts";
import type { ResourceClaim, ResourceSlice } from "../../../schemas/types/resource-v1.ts";
import type * as storage from "../../../schemas/types/storage-v1.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { AGE, type Column, type Columns, columns, count, flag, NONE, text, UNSET, wide } from "./column.ts";

type Volume = PersistentVolume | PersistentVolumeClaim;

const ACCESS_MODES = { ReadWriteOnce: "RWO", ReadOnlyMany: "ROX", ReadWriteMany: "RWX", ReadWriteOncePod: "RWOP" };
const DEFAULT_CLASS = [
  "storageclass.kubernetes.io/is-default-class",
  "storageclass.beta.kubernetes.io/is-default-class",
];

const STATUS = text<Volume>("Status", ({ metadata, status }) =>
  metadata.deletionTimestamp ? "Terminating" : status?.phase,
);
const MODE = wide<Volume>("VolumeMode", ({ spec }) => spec?.volumeMode ?? UNSET);
const CLASSES: Column<Volume>[] = [
  text(
    "StorageClass",
    ({ metadata, spec }) => metadata.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec?.storageClassName,
  ),
  text("VolumeAttributesClass", ({ spec }) => spec?.volumeAttributesClassName ?? UNSET),
];

export const STORAGE_COLUMNS: Columns = {
  persistentvolumeclaims: columns<PersistentVolumeClaim>(
    STATUS,
    text("Volume", ({ spec }) => spec?.volumeName),
    text("Capacity", ({ spec, status }) => spec?.volumeName && (status?.capacity?.storage ?? "0")),
    text("Access Modes", ({ spec, status }) => spec?.volumeName && modesText(status?.accessModes)),
    ...CLASSES,
    AGE,
    MODE,
  ),
  persistentvolumes: columns<PersistentVolume>(
    text("Capacity", ({ spec }) => spec?.capacity?.storage),
    text("Access Modes", ({ spec }) => modesText(spec?.accessModes)),
    text("Reclaim Policy", ({ spec }) => spec?.persistentVolumeReclaimPolicy),
    STATUS,
    text("Claim", ({ spec }) => spec?.claimRef && `${spec.claimRef.namespace ?? ""}/${spec.claimRef.name ?? ""}`),
    ...CLASSES,
    text("Reason", ({ status }) => status?.reason),
    AGE,
    MODE,
  ),
  storageclasses: columns<storage.StorageClass>(
    { ...text("Name", (object) => `${object.metadata.name}${isDefault(object) ? " (default)" : ""}`), format: "name" },
    text("Provisioner", ({ provisioner }) => provisioner),
    text("ReclaimPolicy", ({ reclaimPolicy }) => reclaimPolicy),
    text("VolumeBindingMode", ({ volumeBindingMode }) => volumeBindingMode),
    text("AllowVolumeExpansion", ({ allowVolumeExpansion }) => allowVolumeExpansion ?? false),
    AGE,
  ),
  csidrivers: columns<storage.CSIDriver>(
    flag("AttachRequired", ({ spec }) => spec.attachRequired),
    flag("PodInfoOnMount", ({ spec }) => spec.podInfoOnMount),
    flag("StorageCapacity", ({ spec }) => spec.storageCapacity),
    text("TokenRequests", ({ spec }) => spec.tokenRequests?.map(({ audience }) => audience).join(",") ?? UNSET),
    flag("RequiresRepublish", ({ spec }) => spec.requiresRepublish),
    text("Modes", ({ spec }) => spec.volumeLifecycleModes?.join(",") ?? NONE),
    AGE,
  ),
  csinodes: columns<storage.CSINode>(
    count("Drivers", ({ spec }) => spec.drivers?.length),
    AGE,
  ),
  volumeattachments: columns<storage.VolumeAttachment>(
    { ...text("Attacher", ({ spec }) => spec.attacher), format: "name" },
    text("PV", ({ spec }) => spec.source.persistentVolumeName),
    text("Node", ({ spec }) => spec.nodeName),
    flag("Attached", ({ status }) => status?.attached),
    AGE,
  ),
  volumeattributesclasses: columns<storage.VolumeAttributesClass>(
    text("DriverName", ({ driverName }) => driverName),
    AGE,
  ),
  deviceclasses: [AGE],
  resourceclaimtemplates: [AGE],
  resourceclaims: columns<ResourceClaim>(text("State", claimState), AGE),
  resourceslices: columns<ResourceSlice>(
    text("Node", ({ spec }) => spec.nodeName),
    text("Driver", ({ spec }) => spec.driver),
    text("Pool", ({ spec }) => spec.pool.name),
    AGE,
  ),
};

function modesText(modes: readonly string[] = []): string {
  return Object.entries(ACCESS_MODES)
    .flatMap(([mode, short]) => (modes.includes(mode) ? short : []))
    .join(",");
}

function isDefault({ metadata }: ObjectHeader): boolean {
  return DEFAULT_CLASS.some((key) => metadata.annotations?.[key] === "true");
}

function claimState({ metadata, status }: ResourceClaim): string {
  const states = [
    metadata?.deletionTimestamp && "deleted",
    status?.allocation && "allocated",
    status?.allocation && status.reservedFor && "reserved",
  ];
  return states.filter(Boolean).join(",") || "pending";
}
