import type { PersistentVolumeClaimSpec, TypedObjectReference } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import type { Gates } from "../../release/gates.ts";
import { labelSelectorCheck } from "../checks/labels.ts";
import { roundResources } from "../checks/resources.ts";
import { checkEnum, checkName } from "../checks/values.ts";

const ACCESS_MODES = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];

export const VOLUME_MODES: readonly string[] = ["Block", "Filesystem"];

export function defaultClaimSpec(spec: PersistentVolumeClaimSpec): void {
  spec.volumeMode ??= "Filesystem";
  roundResources(spec.resources?.limits);
  roundResources(spec.resources?.requests);
}

/** Paths start inside the spec. Faults that `old` has from before a rule existed are let through. */
export function checkClaimSpec(
  spec: PersistentVolumeClaimSpec,
  gates: Gates,
  errors: FieldErrors,
  old?: PersistentVolumeClaimSpec,
): void {
  checkAccessModes(spec.accessModes, errors);
  errors.at("selector", spec.selector, labelSelectorCheck([old?.selector]));

  const size = spec.resources?.requests?.storage;
  if (size === undefined) {
    errors.required("resources[storage]", 'set resources.requests.storage to a size such as "1Gi"');
  } else if (quantityOf(size).sign <= 0) errors.invalid("resources[storage]", size, "expected a size above 0");

  const { storageClassName, volumeAttributesClassName: attributesClass } = spec;
  if (storageClassName) checkName("storageClassName", storageClassName, dnsSubdomainFault, errors);
  // With its gate off, a template keeps this field unchecked.
  if (attributesClass && gates.VolumeAttributesClass) {
    checkName("volumeAttributesClassName", attributesClass, dnsSubdomainFault, errors);
  }
  checkEnum("volumeMode", spec.volumeMode, VOLUME_MODES, errors);
  const oldGroup = old?.dataSource?.apiGroup ?? old?.dataSourceRef?.apiGroup;
  checkDataSources(spec, typeof oldGroup === "string", errors);
}

export function checkAccessModes(modes: readonly string[] | undefined, errors: FieldErrors): void {
  if (!modes?.length) {
    errors.required("accessModes", "expected at least one mode, such as ReadWriteOnce");
    return;
  }
  for (const mode of modes) checkEnum("accessModes", mode, ACCESS_MODES, errors);
  if (
    modes.includes("ReadWriteOncePod") &&
    modes.some((mode) => mode !== "ReadWriteOncePod" && ACCESS_MODES.includes(mode))
  ) {
    errors.forbidden("accessModes", "ReadWriteOncePod cannot be combined with another mode");
  }
}

function checkDataSources(spec: PersistentVolumeClaimSpec, allowsAnyGroup: boolean, errors: FieldErrors): void {
  const { dataSource: source, dataSourceRef: ref } = spec;
  errors.at("dataSource", source, (each) => checkDataSource(each, allowsAnyGroup, errors));
  errors.at("dataSourceRef", ref, (each) => checkDataSource(each, allowsAnyGroup, errors));
  if (!source || !ref) return;
  if (ref.namespace) errors.invalid("", undefined, "remove dataSource: it cannot go with dataSourceRef.namespace");
  else if (source.apiGroup !== ref.apiGroup || source.kind !== ref.kind || source.name !== ref.name) {
    errors.invalid("", undefined, "dataSource and dataSourceRef must name the same object");
  }
}

function checkDataSource(source: TypedObjectReference, allowsAnyGroup: boolean, errors: FieldErrors): void {
  const { apiGroup, kind, name, namespace } = source;
  if (!name) errors.required("name");
  if (!kind) errors.required("kind");
  if (!apiGroup && kind !== "PersistentVolumeClaim") {
    errors.invalid("", kind, "without an apiGroup, the kind must be PersistentVolumeClaim");
  }
  if (apiGroup && !allowsAnyGroup) checkName("apiGroup", apiGroup, dnsSubdomainFault, errors);
  if (namespace) checkName("namespace", namespace, dnsLabelFault, errors);
}
