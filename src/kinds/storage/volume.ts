import type { PersistentVolumeSpec, VolumeNodeAffinity } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { RENAMED_LABELS } from "../advice/node-labels.ts";
import { checkImmutable, isUnchanged } from "../checks/changes.ts";
import { hasInvalidLabelValue } from "../checks/labels.ts";
import { checkNodeSelector, checkNodeSelectorValues } from "../checks/node-selector.ts";
import { roundResources } from "../checks/resources.ts";
import { checkEnum, checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defaultExternalSource } from "../pod/volumes/defaults.ts";
import { checkAccessModes, VOLUME_MODES } from "./claim-spec.ts";
import { volumeStatus } from "./status.ts";
import { checkSource, isSameSource, takesMountAnnotation } from "./volume-sources.ts";
import { MOUNT_OPTIONS, warnOfPersistentVolume } from "./warnings.ts";

export const persistentVolume = defineKind<Kinds["v1/PersistentVolume"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: { phase: "Pending" },
  subresources: { status: volumeStatus },
  warnings: warnOfPersistentVolume,

  defaults({ spec, status = {} }) {
    status.phase ||= "Pending";
    spec.persistentVolumeReclaimPolicy ||= "Retain";
    spec.volumeMode ??= "Filesystem";
    roundResources(spec.capacity);
    defaultExternalSource(spec);
  },

  prepare({ metadata, spec, status = {} }, { old, server }) {
    if (!old) status.lastPhaseTransitionTime = metadata.creationTimestamp;
    if (!server.gates.VolumeAttributesClass && old?.spec.volumeAttributesClassName === undefined) {
      delete spec.volumeAttributesClassName;
    }
  },

  check({ metadata, spec }, errors, { old, server }) {
    if (metadata.annotations?.[MOUNT_OPTIONS] !== undefined && !takesMountAnnotation(spec)) {
      errors.forbidden(`metadata.annotations.${MOUNT_OPTIONS}`, "this source does not read it: use spec.mountOptions");
    }
    errors.at("spec", spec, () => {
      checkAccessModes(spec.accessModes, errors);
      checkCapacity(spec, errors);
      checkSource(spec, metadata.name ?? "", errors);
      checkReclaimPolicy(spec, errors);
      checkEnum("volumeMode", spec.volumeMode, VOLUME_MODES, errors);
      checkClasses(spec, errors);
      const checksValues = server.gates.checksNodeAffinityValues && !hasInvalidValue(old?.spec.nodeAffinity);
      errors.at("nodeAffinity", spec.nodeAffinity, ({ required }) => {
        if (!required) errors.required("required", "say which nodes can reach the volume");
        errors.at("required", required, checkNodeSelector);
        if (checksValues) errors.at("required", required, checkNodeSelectorValues);
      });
    });
  },

  checkUpdate({ spec }, { spec: old }, errors, { server }) {
    if (!isSameSource(spec, old)) errors.forbidden("spec.persistentvolumesource", "a volume's source is immutable");
    checkImmutable("volumeMode", spec.volumeMode, old.volumeMode, errors);
    if (
      !server.gates.MutablePVNodeAffinity &&
      old.nodeAffinity &&
      !isSameAffinity(spec.nodeAffinity, old.nodeAffinity)
    ) {
      errors.invalid("nodeAffinity", undefined, "field is immutable once it is set");
    }
    if (old.volumeAttributesClassName !== undefined && spec.volumeAttributesClassName === undefined) {
      errors.forbidden("spec.volumeAttributesClassName", "the class can be changed, but not removed");
    }
  },
});

function checkCapacity({ capacity }: PersistentVolumeSpec, errors: FieldErrors): void {
  const entries = Object.entries(capacity ?? {});
  if (!capacity) errors.required("capacity", 'set storage to a size such as "1Gi"');
  if (!capacity?.storage || entries.length > 1) errors.notSupported("capacity", undefined, ["storage"]);
  for (const [name, size] of entries) {
    if (quantityOf(size).sign <= 0) errors.invalid(`capacity[${name}]`, size, "expected a size above 0");
  }
}

function checkReclaimPolicy(
  { persistentVolumeReclaimPolicy: policy, hostPath }: PersistentVolumeSpec,
  errors: FieldErrors,
): void {
  checkEnum("persistentVolumeReclaimPolicy", policy, ["Delete", "Recycle", "Retain"], errors);
  if (policy === "Recycle" && hostPath && isRoot(hostPath.path)) {
    errors.forbidden("persistentVolumeReclaimPolicy", "Recycle would wipe the node's root");
  }
}

function checkClasses(
  { storageClassName, volumeAttributesClassName, csi }: PersistentVolumeSpec,
  errors: FieldErrors,
): void {
  if (storageClassName) checkName("storageClassName", storageClassName, dnsSubdomainFault, errors);
  if (volumeAttributesClassName === undefined) return;
  checkRequiredName("volumeAttributesClassName", volumeAttributesClassName, dnsSubdomainFault, errors);
  if (!csi) errors.required("csi", "only a CSI volume can have a volumeAttributesClassName");
}

function hasInvalidValue(affinity: VolumeNodeAffinity | undefined): boolean {
  return affinity?.required?.nodeSelectorTerms?.some(hasInvalidLabelValue) ?? false;
}

/** A volume's affinity is immutable, except that a renamed label can take its new name. */
function isSameAffinity(affinity: VolumeNodeAffinity | undefined, old: VolumeNodeAffinity): boolean {
  const terms = affinity?.required?.nodeSelectorTerms;
  const renamed = copy(old);
  renamed.required?.nodeSelectorTerms?.forEach(({ matchExpressions }, term) => {
    matchExpressions?.forEach((expression, index) => {
      const key = terms?.[term]?.matchExpressions?.[index]?.key;
      if (key === (RENAMED_LABELS.get(expression.key) ?? "")) expression.key = key;
    });
  });
  return isUnchanged(affinity, renamed);
}

function isRoot(path: string): boolean {
  let depth = 0;
  for (const part of path.split("/")) {
    if (part === "..") depth = Math.max(depth - 1, 0);
    else if (part !== "" && part !== ".") depth++;
  }
  return path.startsWith("/") && depth === 0;
}
