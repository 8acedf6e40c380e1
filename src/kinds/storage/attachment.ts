import type { PersistentVolumeSpec } from "../../../schemas/types/core-v1.ts";
import type { VolumeAttachment } from "../../../schemas/types/storage-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { roundResources } from "../checks/resources.ts";
import { checkName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defaultExternalSource } from "../pod/volumes/defaults.ts";
import { checkAccessModes } from "./claim-spec.ts";
import { checkDriverName } from "./driver-name.ts";
import { attachmentStatus } from "./status.ts";
import { checkSource } from "./volume-sources.ts";

export const volumeAttachment = defineKind<ObjectHeader & VolumeAttachment>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: { attached: false },
  subresources: { status: attachmentStatus },

  defaults({ spec: { source } }) {
    roundResources(source.inlineVolumeSpec?.capacity);
    if (source.inlineVolumeSpec) defaultExternalSource(source.inlineVolumeSpec);
  },

  check({ spec: { attacher, nodeName, source } }, errors, { old }) {
    const { persistentVolumeName: volume, inlineVolumeSpec } = source;
    if (!old) checkDriverName("spec.attacher", attacher, errors);
    else if (!attacher) errors.required("spec.attacher");
    checkName("spec.nodeName", nodeName, dnsSubdomainFault, errors);
    const remedy = "set exactly one of persistentVolumeName and inlineVolumeSpec";
    if (volume === undefined && !inlineVolumeSpec) errors.required("spec.source", remedy);
    else if (volume !== undefined && inlineVolumeSpec) errors.forbidden("spec.source", remedy);
    else if (volume === "") errors.required("spec.source.persistentVolumeName");
    else errors.at("spec.source.inlineVolumeSpec", inlineVolumeSpec, checkInlineVolume);
    if (!old && volume !== undefined) checkName("spec.source.persistentVolumeName", volume, dnsSubdomainFault, errors);
  },

  checkUpdate({ spec }, old, errors) {
    checkImmutable("spec", spec, old.spec, errors);
  },
});

function checkInlineVolume(spec: PersistentVolumeSpec, errors: FieldErrors): void {
  const { persistentVolumeReclaimPolicy: policy = "Retain", volumeMode = "Filesystem" } = spec;
  if (!spec.csi) errors.required("csi", "an inline volume is a CSI volume");
  checkAccessModes(spec.accessModes, errors);
  checkSource(spec, "", errors);
  for (const field of ["capacity", "claimRef", "nodeAffinity", "storageClassName"] as const) {
    if (spec[field]) errors.forbidden(field, "an inline volume cannot have it");
  }
  if (policy !== "Retain") errors.forbidden("persistentVolumeReclaimPolicy", "an inline volume takes only Retain");
  if (volumeMode !== "Filesystem") errors.forbidden("volumeMode", "an inline volume takes only Filesystem");
}
