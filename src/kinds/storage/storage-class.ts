import type { TopologySelectorLabelRequirement, TopologySelectorTerm } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Kinds, ObjectHeader } from "../../kube/objects.ts";
import type { Labels } from "../../kube/selector.ts";
import { checkImmutable, isUnchanged } from "../checks/changes.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkRequiredName, mapByteLength } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { warnOfStorageClass } from "./warnings.ts";

interface VolumeAttributesClass extends ObjectHeader {
  driverName: string;
  parameters?: Labels;
}

const MAX_PARAMETERS = 512;
const MAX_PARAMETER_BYTES = 256 * 1024;

export const storageClass = defineKind<Kinds["storage.k8s.io/v1/StorageClass"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  warnings: warnOfStorageClass,

  defaults(object) {
    object.reclaimPolicy ??= "Delete";
    object.volumeBindingMode ??= "Immediate";
  },

  check({ provisioner, parameters, reclaimPolicy, volumeBindingMode, allowedTopologies }, errors) {
    checkRequiredName("provisioner", provisioner, provisionerFault, errors);
    errors.at("parameters", parameters, checkParameters);
    checkEnum("reclaimPolicy", reclaimPolicy || undefined, ["Delete", "Retain"], errors);
    checkEnum("volumeBindingMode", volumeBindingMode, ["Immediate", "WaitForFirstConsumer"], errors);
    errors.each("allowedTopologies", allowedTopologies, checkTopology);
    checkDistinct("allowedTopologies", allowedTopologies, "matchLabelExpressions", topologyKey, errors);
  },

  checkUpdate(object, old, errors, { server }) {
    const fields = ["parameters", "provisioner", "reclaimPolicy"] as const;
    if (!server.gates.usesDeclarativeReasons) forbidChanges(object, old, [...fields], errors);
    else for (const field of fields) checkImmutable(field, object[field], old[field], errors);
    checkImmutable("volumeBindingMode", object.volumeBindingMode, old.volumeBindingMode, errors);
  },
});

export const volumeAttributesClass = defineKind<VolumeAttributesClass>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  check({ driverName, parameters }, errors) {
    checkRequiredName("driverName", driverName, provisionerFault, errors);
    if (parameters) errors.at("parameters", parameters, checkParameters);
    else errors.required("parameters", "expected at least one parameter");
  },

  checkUpdate(object, old, errors) {
    forbidChanges(object, old, ["driverName", "parameters"], errors);
  },
});

function provisionerFault(name: string): string | undefined {
  return qualifiedNameFault(name.toLowerCase());
}

function checkParameters(parameters: Labels, errors: FieldErrors): void {
  if (Object.keys(parameters).length > MAX_PARAMETERS) {
    errors.tooLong("", MAX_PARAMETERS, "parameters");
    return;
  }
  if ("" in parameters) errors.invalid("", "", "a parameter needs a name");
  if (mapByteLength(parameters) > MAX_PARAMETER_BYTES) errors.tooLong("", MAX_PARAMETER_BYTES);
}

function checkTopology({ matchLabelExpressions }: TopologySelectorTerm, errors: FieldErrors): void {
  // An accident of the server's search for repeated terms gives this fault its reason.
  if (!matchLabelExpressions) errors.add("FieldValueDuplicate", "matchLabelExpressions", "a term needs an expression");
  errors.each("matchLabelExpressions", matchLabelExpressions, checkTopologyLabel);
  checkDistinct("matchLabelExpressions", matchLabelExpressions, "key", ({ key }) => key, errors);
}

function checkTopologyLabel({ key, values }: TopologySelectorLabelRequirement, errors: FieldErrors): void {
  if (!values?.length) errors.required("values", "expected at least one value");
  checkDistinct("values", values, "", String, errors);
  checkName("key", key, qualifiedNameFault, errors);
}

/** Two terms are the same whatever the order of their keys and values. */
function topologyKey({ matchLabelExpressions = [] }: TopologySelectorTerm): string {
  const byKey = new Map(matchLabelExpressions.map(({ key, values }) => [key, [...new Set(values)].sort()]));
  return [...byKey]
    .map(([key, values]) => `${key} in ${JSON.stringify(values)}`)
    .sort()
    .join(", ");
}

function forbidChanges<T>(object: T, old: T, fields: (keyof T & string)[], errors: FieldErrors): void {
  for (const field of fields) {
    if (!isUnchanged(object[field], old[field]) || (!object[field] && errors.isSentEmpty(field))) {
      errors.forbidden(field, "field is immutable: create the class anew");
    }
  }
}
