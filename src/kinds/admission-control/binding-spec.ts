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
import { checkMatchResources } from "./matching.ts";
import { checkMutableOperations } from "./policy-spec.ts";

export type PolicyBinding = ObjectHeader & { spec: ValidatingAdmissionPolicyBindingSpec };

export function checkValidatingBinding({ spec }: PolicyBinding, errors: FieldErrors): void {
  checkCommonFields(spec, errors);
  errors.at("spec.validationActions", spec.validationActions ?? [], checkActions);
}

export function checkMutatingBinding({ spec }: PolicyBinding, errors: FieldErrors): void {
  checkCommonFields(spec, errors);
  errors.at("spec.matchResources", spec.matchResources, checkMutableOperations);
}

function checkCommonFields(spec: PolicyBinding["spec"], errors: FieldErrors): void {
  checkRequiredName("spec.policyName", spec.policyName, dnsSubdomainFault, errors);
  errors.at("spec.paramRef", spec.paramRef, checkParamRef);
  errors.at("spec.matchResources", spec.matchResources, checkMatchResources);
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
