import type {
  ConfigMapKeySelector,
  Container,
  EnvVar,
  LocalObjectReference,
} from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { configKeyFault, dnsSubdomainFault, namePrefixFault } from "../../../kube/names.ts";
import { checkName, checkRequiredName } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";
import { checkResourceFieldRef, checkVariableFieldRef } from "./downward-api.ts";

const RELAXED_NAME = /^[ -<>-~]+$/;
const STRICT_NAME = /^(?!\.$|\.\.)[-._a-zA-Z][-.\w]*$/;

export function checkEnvironment({ env, envFrom }: Container, errors: FieldErrors, scope: PodScope): void {
  errors.each("env", env, (variable) => {
    if (variable.name) checkVariableName("name", variable.name, errors, scope);
    else errors.required("name");
    if (variable.valueFrom) checkValueFrom(variable, errors);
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
  if (!RELAXED_NAME.test(name)) errors.invalid(step, name, 'expected printable ASCII characters other than "="');
  else if (
    !scope.server.gates.RelaxedEnvironmentVariableValidation &&
    !STRICT_NAME.test(name) &&
    scope.enforces("strict-env-names")
  ) {
    errors.invalid(step, name, 'expected letters, digits, "_", "-" and ".", not starting with a digit or ".."');
  }
}

function checkValueFrom({ value, valueFrom = {} }: EnvVar, errors: FieldErrors): void {
  errors.at("valueFrom.fieldRef", valueFrom.fieldRef, checkVariableFieldRef);
  errors.at("valueFrom.resourceFieldRef", valueFrom.resourceFieldRef, checkResourceFieldRef);
  errors.at("valueFrom.configMapKeyRef", valueFrom.configMapKeyRef, checkKeyRef);
  errors.at("valueFrom.secretKeyRef", valueFrom.secretKeyRef, checkKeyRef);

  if (Object.keys(valueFrom).length !== 1) {
    errors.invalid(
      "valueFrom",
      undefined,
      "expected one of fieldRef, resourceFieldRef, configMapKeyRef or secretKeyRef",
    );
  } else if (value) errors.invalid("valueFrom", undefined, "set value or valueFrom, not both");
}

function checkKeyRef({ name, key }: ConfigMapKeySelector, errors: FieldErrors): void {
  checkName("name", name, dnsSubdomainFault, errors);
  checkRequiredName("key", key, configKeyFault, errors);
}

function checkSourceName({ name }: LocalObjectReference, errors: FieldErrors): void {
  checkRequiredName("name", name, sourceNameFault, errors);
}

/** The server checks this name as if it were a prefix, and so lets it end in a hyphen. */
function sourceNameFault(name: string): string | undefined {
  return namePrefixFault(name, dnsSubdomainFault);
}
