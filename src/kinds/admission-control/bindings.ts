import type {
  ParamRef,
  ValidatingAdmissionPolicyBindingSpec,
} from "../../../schemas/types/admissionregistration-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, pathSegmentFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkLabelSelector } from "../checks/labels.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkRequiredEnum, checkRequiredName } from "../checks/values.ts";
import { defineKind, type KindDefinition } from "../define-kind.ts";
import { checkMatchResources } from "./matching.ts";
import { configurationNameFault, warnOfStaticName } from "./names.ts";
import { checkMutableOperations } from "./policies.ts";

type Binding = ObjectHeader & { spec: ValidatingAdmissionPolicyBindingSpec };

export const validatingAdmissionPolicyBinding = defineKind(
  binding(({ validationActions = [] }, errors) => errors.at("validationActions", validationActions, checkActions)),
);

export const mutatingAdmissionPolicyBinding = defineKind(
  binding(({ matchResources }, errors) => errors.at("matchResources", matchResources, checkMutableOperations)),
);

function binding(checkOwnFields: (spec: Binding["spec"], errors: FieldErrors) => void): KindDefinition<Binding> {
  return {
    name: configurationNameFault,
    warnings: warnOfStaticName,
    checksNameOnUpdate: true,
    allowsBareFinalizers: true,
    generation: ({ spec }) => spec,

    check({ spec }, errors) {
      checkRequiredName("spec.policyName", spec.policyName, dnsSubdomainFault, errors);
      errors.at("spec.paramRef", spec.paramRef, checkParamRef);
      errors.at("spec.matchResources", spec.matchResources, checkMatchResources);
      errors.at("spec", spec, checkOwnFields);
    },
  };
}

function checkParamRef({ name, selector, parameterNotFoundAction }: ParamRef, errors: FieldErrors): void {
  if (name) checkName("name", name, pathSegmentFault, errors);
  errors.at("selector", selector, checkLabelSelector);
  if (!name && !selector) errors.required("", "set name or selector");
  for (const field of name && selector ? ["name", "selector"] : []) {
    errors.forbidden(field, "set name or selector, not both");
  }
  checkRequiredEnum("parameterNotFoundAction", parameterNotFoundAction, ["Allow", "Deny"], errors);
}

function checkActions(actions: string[], errors: FieldErrors): void {
  if (actions.length === 0) errors.required("", "expected Deny, Warn or Audit");
  errors.each("", actions, (action) => checkEnum("", action, ["Audit", "Deny", "Warn"], errors));
  checkDistinct("", actions, "", String, errors);
  if (actions.includes("Deny") && actions.includes("Warn")) {
    errors.invalid("", undefined, "expected Deny or Warn, not both");
  }
}
