// What a container can learn about its own Pod, through a variable or a file.
import type { ObjectFieldSelector, ResourceFieldSelector } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../../kube/names.ts";
import { quantityOf } from "../../../kube/values/quantity.ts";
import { checkName } from "../../checks/values.ts";

const IDENTITY_FIELDS = ["metadata.name", "metadata.namespace", "metadata.uid"];
const FILE_FIELDS = [...IDENTITY_FIELDS, "metadata.labels", "metadata.annotations"];
const VARIABLE_FIELDS = [
  ...IDENTITY_FIELDS,
  "spec.nodeName",
  "spec.serviceAccountName",
  "status.hostIP",
  "status.hostIPs",
  "status.podIP",
  "status.podIPs",
];
/** The server calls these unsupported where they do not fit, and any other field invalid. */
const KNOWN_FIELDS = [...FILE_FIELDS, ...VARIABLE_FIELDS, "spec.restartPolicy", "spec.schedulerName", "status.phase"];
const ONE_KEY = /^metadata\.(labels|annotations)\['(.*)'\]$/s;

const RESOURCES = ["cpu", "memory", "ephemeral-storage"].flatMap((name) => [`limits.${name}`, `requests.${name}`]);
const CPU_DIVISORS = ["1m", "1"];
const BYTE_DIVISORS = ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

export function checkVariableFieldRef(ref: ObjectFieldSelector, errors: FieldErrors): void {
  checkFieldRef(ref, VARIABLE_FIELDS, errors);
}

export function checkFileFieldRef(ref: ObjectFieldSelector, errors: FieldErrors): void {
  checkFieldRef(ref, FILE_FIELDS, errors);
}

export function checkResourceFieldRef(
  { containerName, resource, divisor }: ResourceFieldSelector,
  errors: FieldErrors,
  target: "variable" | "file" = "variable",
): void {
  const isKnown = RESOURCES.includes(resource) || /^(?:limits|requests)\.hugepages-/.test(resource);
  if (target === "file" && !containerName) errors.required("containerName");
  else if (!resource) errors.required("resource");
  else if (!isKnown) errors.notSupported("resource", resource, RESOURCES);

  if (!isKnown || !divisor || quantityOf(divisor).sign === 0) return;
  const divisors = resource === "limits.cpu" || resource === "requests.cpu" ? CPU_DIVISORS : BYTE_DIVISORS;
  if (!divisors.includes(divisor)) errors.invalid("divisor", divisor, `expected one of ${divisors.join(", ")}`);
}

function checkFieldRef({ apiVersion, fieldPath }: ObjectFieldSelector, fields: string[], errors: FieldErrors): void {
  if (!fieldPath) errors.required("fieldPath");
  else if (apiVersion !== "v1") errors.invalid("fieldPath", fieldPath, 'a fieldRef\'s apiVersion must be "v1"');
  else if (!fields.includes(fieldPath)) checkUnlistedField(fieldPath, fields, errors);
}

function checkUnlistedField(fieldPath: string, fields: string[], errors: FieldErrors): void {
  const [, map, key = ""] = ONE_KEY.exec(fieldPath) ?? [];
  const field = fieldPath === "spec.host" ? "spec.nodeName" : fieldPath;
  if (map) checkName("", map === "labels" ? key : key.toLowerCase(), qualifiedNameFault, errors);
  else if (!KNOWN_FIELDS.includes(field)) {
    const choices = `${fields.join(", ")}, metadata.labels['key'] or metadata.annotations['key']`;
    errors.invalid("fieldPath", fieldPath, `expected one of ${choices}`);
  } else if (!fields.includes(field)) errors.notSupported("fieldPath", fieldPath, fields);
}
