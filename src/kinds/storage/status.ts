import type { PersistentVolumeClaimStatus } from "../../../schemas/types/core-v1.ts";
import type { VolumeAttachment, VolumeAttachmentStatus, VolumeError } from "../../../schemas/types/storage-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Kinds, ObjectHeader } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkResourceAmount, isNativeResource } from "../checks/resources.ts";
import { byteLength, checkEnum, checkNonNegative, mapByteLength } from "../checks/values.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";

const RESIZE_STATES = [
  ...["ControllerResizeInProgress", "ControllerResizeInfeasible"],
  ...["NodeResizePending", "NodeResizeInProgress", "NodeResizeInfeasible"],
];
const MAX_ERROR_BYTES = 1024;
const MAX_METADATA_BYTES = 256 * 1024;

const GATED_IN_CLAIM: GatedFields<PersistentVolumeClaimStatus>[] = [
  { gate: "VolumeAttributesClass", fields: ["currentVolumeAttributesClassName"] },
  { gate: "VolumeAttributesClass", fields: ["modifyVolumeStatus"] },
  { gate: "RecoverVolumeExpansionFailure", fields: ["allocatedResources"] },
  { gate: "RecoverVolumeExpansionFailure", fields: ["allocatedResourceStatuses"] },
  { gate: "CSIVolumeHealth", fields: ["healthStatus"] },
];

const GATED_IN_ATTACHMENT: GatedFields<VolumeAttachmentStatus | undefined>[] = [
  { gate: "MutableCSINodeAllocatableCount", fields: ["errorCode"], holders: (status) => [status?.attachError] },
  { gate: "MutableCSINodeAllocatableCount", fields: ["errorCode"], holders: (status) => [status?.detachError] },
];

export const volumeStatus = defineStatus<Kinds["v1/PersistentVolume"]>({
  // The time of the last change of phase is kept up to date, unless the client gives one of its own.
  prepare({ status = {} }, { status: old = {} }, { server }) {
    const time = status.lastPhaseTransitionTime ?? old.lastPhaseTransitionTime;
    const isStale = status.phase !== old.phase && time === old.lastPhaseTransitionTime;
    if (isStale || time) status.lastPhaseTransitionTime = isStale ? timestampOf(server.now()) : time;
  },
});

export const claimStatus = defineStatus<Kinds["v1/PersistentVolumeClaim"]>({
  prepare: ({ status = {} }, old, { server }) => dropDisabled(GATED_IN_CLAIM, status, old.status, server.gates),
  checkUpdate: ({ status }, _, errors) => errors.at("status", status, checkClaimStatus),
});

export const attachmentStatus = defineStatus<ObjectHeader & VolumeAttachment>({
  name: dnsSubdomainFault,
  keeps: USERS_METADATA,
  prepare: ({ status }, old, { server }) => dropDisabled(GATED_IN_ATTACHMENT, status, old.status, server.gates),

  checkUpdate({ status }, _, errors) {
    if (mapByteLength(status?.attachmentMetadata ?? {}) > MAX_METADATA_BYTES) {
      errors.tooLong("status.attachmentMetadata", MAX_METADATA_BYTES);
    }
    errors.at("status.attachError", status?.attachError, checkVolumeError);
    errors.at("status.detachError", status?.detachError, checkVolumeError);
  },
});

function checkClaimStatus(status: PersistentVolumeClaimStatus, errors: FieldErrors): void {
  for (const [name, amount] of Object.entries(status.capacity ?? {})) {
    checkResourceAmount(`capacity[${name}]`, "storage", amount, errors);
  }
  for (const [name, amount] of Object.entries(status.allocatedResources ?? {})) {
    const isKnown = checkResourceKey("allocatedResources", name, errors);
    if (isKnown) checkResourceAmount(`allocatedResources[${name}]`, "storage", amount, errors);
  }
  for (const [name, state] of Object.entries(status.allocatedResourceStatuses ?? {})) {
    checkResourceKey("allocatedResourceStatuses", name, errors);
    checkEnum("allocatedResourceStatuses", state, RESIZE_STATES, errors);
  }
}

/** Whether the name is `storage`, or a driver's own. */
function checkResourceKey(field: string, name: string, errors: FieldErrors): boolean {
  const fault = qualifiedNameFault(name);
  const isUnknown = name !== "storage" && isNativeResource(name);
  if (fault) errors.invalid(field, name, fault);
  else if (isUnknown) errors.notSupported(field, name, ["storage"]);
  return !fault && !isUnknown;
}

function checkVolumeError({ message = "", errorCode }: VolumeError, errors: FieldErrors): void {
  if (byteLength(message) > MAX_ERROR_BYTES) errors.tooLong("message", MAX_ERROR_BYTES);
  checkNonNegative("errorCode", errorCode, errors);
}
