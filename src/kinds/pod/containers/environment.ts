import type {
  ConfigMapKeySelector,
  Container,
  EnvVar,
  FileKeySelector,
  LocalObjectReference,
} from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { configKeyFault, dnsLabelFault, dnsSubdomainFault, maskFinalHyphen } from "../../../kube/names.ts";
import { backstepFault } from "../../checks/paths.ts";
import { checkName, checkRequiredName } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";
import { checkResourceFieldRef, checkVariableFieldRef } from "./downward-api.ts";

const RELAXED_NAME = /^[ -<>-~]+$/;
const STRICT_NAME = /^(?!\.$|\.\.)[-._a-zA-Z][-.\w]*$/;

export function checkEnvironment({ env, envFrom }: Container, errors: FieldErrors, scope: PodScope): void {
  errors.each("env", env, (variable) => {
    if (variable.name) checkVariableName("name", variable.name, errors, scope);
    else errors.required("name");
    if (variable.valueFrom) checkValueFrom(variable, errors, scope);
  });

  errors.each("envFrom", envFrom, ({ prefix, configMapRef, secretRef }) => {
    if (prefix) checkVariableName("prefix", prefix, errors, scope);
    errors.at("configMapRef", configMapRef, checkSourceName);
    errors.at("secretRef", secretRef, checkSourceName);
  });
  // The server leaves the index out of this path.
  if (envFrom?.some(({ configMapRef, secretRef }) => !configMapRef === !secretRef)) {
    errors.invalid("envFrom", undefined, "each entry needs either a configMapRef or a secretRef");
  }
}

function checkVariableName(step: string, name: string, errors: FieldErrors, scope: PodScope): void {
  const fault = relaxedNameFault(name);
  if (fault) errors.invalid(step, name, fault);
  else if (
    !scope.server.gates.RelaxedEnvironmentVariableValidation &&
    !STRICT_NAME.test(name) &&
    scope.enforces("strict-env-names")
  ) {
    errors.invalid(step, name, 'expected letters, digits, "_", "-" and ".", not starting with a digit or ".."');
  }
}

function relaxedNameFault(name: string): string | undefined {
  return RELAXED_NAME.test(name) ? undefined : 'expected printable ASCII characters other than "="';
}

function checkValueFrom({ value, valueFrom = {} }: EnvVar, errors: FieldErrors, scope: PodScope): void {
  errors.at("valueFrom.fieldRef", valueFrom.fieldRef, checkVariableFieldRef);
  errors.at("valueFrom.resourceFieldRef", valueFrom.resourceFieldRef, checkResourceFieldRef);
  errors.at("valueFrom.configMapKeyRef", valueFrom.configMapKeyRef, checkKeyRef);
  errors.at("valueFrom.secretKeyRef", valueFrom.secretKeyRef, checkKeyRef);
  errors.at("valueFrom.fileKeyRef", valueFrom.fileKeyRef, (ref) => checkFileKeyRef(ref, errors, scope));

  if (Object.keys(valueFrom).length !== 1) {
    errors.invalid("valueFrom", undefined, "expected exactly one source, such as configMapKeyRef or fieldRef");
  } else if (value) errors.invalid("valueFrom", undefined, "set value or valueFrom, not both");
}

function checkKeyRef({ name, key }: ConfigMapKeySelector, errors: FieldErrors): void {
  checkName("name", name, dnsSubdomainFault, errors);
  checkRequiredName("key", key, configKeyFault, errors);
}

function checkFileKeyRef({ key, volumeName, path }: FileKeySelector, errors: FieldErrors, scope: PodScope): void {
  checkRequiredName("key", key, relaxedNameFault, errors);
  checkRequiredName("path", path, backstepFault, errors);
  checkRequiredName("volumeName", volumeName, dnsLabelFault, errors);
  scope.allVolumes ??= new Map(scope.spec.volumes?.map((volume) => [volume.name, volume]));
  const volume = scope.allVolumes.get(volumeName);
  if (!volume) errors.notFound("volumeName", volumeName, "the Pod has no volume of this name");
  else if (!volume.emptyDir) errors.invalid("volumeName", volumeName, "expected the name of an emptyDir volume");
}

function checkSourceName({ name }: LocalObjectReference, errors: FieldErrors): void {
  checkRequiredName("name", name, sourceNameFault, errors);
}

/** The server checks this name as if it were a prefix, and so lets it end in a hyphen. */
function sourceNameFault(name: string): string | undefined {
  return dnsSubdomainFault(maskFinalHyphen(name));
}
