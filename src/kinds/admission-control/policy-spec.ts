// The rules of a policy's spec, for the API server's answer and for the engine's load alike. The engine compiles the
// expressions by itself, and so gives no `write`.
import type * as v1 from "../../../schemas/types/admissionregistration-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dns1035LabelFault, dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import type { ExpressionWrite } from "../checks/expressions.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { byteLength, checkEnum, checkName, checkRequiredEnum, checkRequiredName } from "../checks/values.ts";
import { checkConditions, checkExpression, checkVariable, type ExpressionScope, scopeFor } from "./expressions.ts";
import { checkMatchResources, FAILURE_POLICIES, REINVOCATION_POLICIES } from "./matching.ts";

interface Mutation {
  patchType: string;
  applyConfiguration?: { expression?: string };
  jsonPatch?: { expression?: string };
}

export interface Policy extends ObjectHeader {
  spec: v1.ValidatingAdmissionPolicySpec & { mutations?: Mutation[]; reinvocationPolicy?: string };
}

const REASONS = ["Forbidden", "Invalid", "RequestEntityTooLarge"];
const MAX_AUDIT_ANNOTATIONS = 20;
const MAX_AUDIT_EXPRESSION_BYTES = 5 * 1024;
const RESERVED_WORDS =
  "true false null in as break const continue else for function if import let loop package namespace return var void while";

export function checkValidatingPolicy({ metadata, spec }: Policy, errors: FieldErrors, write?: ExpressionWrite): void {
  errors.at("spec", spec, ({ validations, auditAnnotations }) => {
    const scope = checkCommonFields(spec, write, errors);
    for (const field of validations?.length || auditAnnotations?.length ? [] : ["validations", "auditAnnotations"]) {
      errors.required(field, "a policy needs at least one validation or audit annotation");
    }
    errors.each("validations", validations, (validation) => checkValidation(validation, scope, errors));
    if (auditAnnotations) checkAuditAnnotations(auditAnnotations, metadata.name, scope, errors);
  });
}

export function checkMutatingPolicy({ spec }: Policy, errors: FieldErrors, write?: ExpressionWrite): void {
  errors.at("spec", spec, ({ matchConstraints, mutations, reinvocationPolicy }) => {
    const scope = checkCommonFields(spec, write, errors);
    errors.at("matchConstraints", matchConstraints, checkMutableOperations);
    if (!mutations?.length) errors.required("mutations", "expected at least one mutation");
    errors.each("mutations", mutations, (mutation) => checkMutation(mutation, scope, errors));
    checkRequiredEnum("reinvocationPolicy", reinvocationPolicy, REINVOCATION_POLICIES, errors);
  });
}

export function checkMutableOperations({ resourceRules }: v1.MatchResources, errors: FieldErrors): void {
  // The server leaves the indexes out of this path.
  for (const operation of resourceRules?.flatMap(({ operations = [] }) => operations) ?? []) {
    checkEnum("resourceRules.operations", operation, ["*", "CONNECT", "CREATE", "UPDATE"], errors);
  }
}

/** Returns a scope that knows the policy's variables. */
function checkCommonFields(
  spec: Policy["spec"],
  write: ExpressionWrite | undefined,
  errors: FieldErrors,
): ExpressionScope {
  const { paramKind, matchConstraints } = spec;
  checkEnum("failurePolicy", spec.failurePolicy, FAILURE_POLICIES, errors);
  errors.at("paramKind", paramKind, ({ apiVersion, kind }) => {
    checkRequiredName("apiVersion", apiVersion, apiVersionFault, errors);
    checkRequiredName("kind", kind, (name) => dns1035LabelFault(name.toLowerCase()), errors);
  });
  if (!matchConstraints) errors.required("matchConstraints");
  else if (!matchConstraints.resourceRules?.length) errors.required("matchConstraints.resourceRules");
  errors.at("matchConstraints", matchConstraints, checkMatchResources);
  checkConditions(spec.matchConditions, Boolean(paramKind), write, errors);

  const scope = scopeFor(Boolean(paramKind), write);
  errors.each("variables", spec.variables, ({ name, expression }) => {
    checkRequiredName("name", name.trim() && name, identifierFault, errors);
    checkVariable({ name, expression }, scope, errors);
  });
  return scope;
}

function apiVersionFault(apiVersion: string): string | undefined {
  const [version = "", group, excess] = apiVersion.split("/").reverse();
  const isValid = excess === undefined && !dns1035LabelFault(version) && !(group && dnsSubdomainFault(group));
  return isValid ? undefined : 'expected an API version such as "v1" or "example.com/v1"';
}

function identifierFault(name: string): string | undefined {
  if (RESERVED_WORDS.split(" ").includes(name)) return "CEL reserves this word";
  return /^[A-Za-z_]\w*$/.test(name) ? undefined : 'expected letters, digits and "_", and no digit first';
}

function checkValidation(validation: v1.Validation, scope: ExpressionScope, errors: FieldErrors): void {
  const { expression, message, messageExpression, reason } = validation;
  checkExpression("expression", expression, "condition", scope, errors);
  if (messageExpression?.trim()) checkExpression("messageExpression", messageExpression, "message", scope, errors);
  else if (messageExpression) errors.invalid("messageExpression", messageExpression, "expected a CEL expression");
  if (message && !/^[^\r\n]+$/.test(message.trim())) errors.invalid("message", message, "expected one line of text");
  checkEnum("reason", reason, REASONS, errors);
}

function checkAuditAnnotations(
  annotations: v1.AuditAnnotation[],
  policyName: string | undefined,
  scope: ExpressionScope,
  errors: FieldErrors,
): void {
  if (annotations.length > MAX_AUDIT_ANNOTATIONS) {
    errors.invalid("auditAnnotations", undefined, `expected at most ${MAX_AUDIT_ANNOTATIONS} annotations`);
  }
  errors.each("auditAnnotations", annotations, ({ key, valueExpression }) => {
    checkName("key", `${policyName ?? ""}/${key}`, qualifiedNameFault, errors);
    if (byteLength(valueExpression.trim()) > MAX_AUDIT_EXPRESSION_BYTES) {
      errors.required("valueExpression", `expected at most ${MAX_AUDIT_EXPRESSION_BYTES} bytes`);
    } else checkExpression("valueExpression", valueExpression, "auditAnnotation", scope, errors);
  });
  checkDistinct("auditAnnotations", annotations, "key", ({ key }) => key, errors);
}

function checkMutation(mutation: Mutation, scope: ExpressionScope, errors: FieldErrors): void {
  const { patchType } = mutation;
  checkRequiredEnum("patchType", patchType, ["ApplyConfiguration", "JSONPatch"], errors);
  if (patchType !== "ApplyConfiguration" && patchType !== "JSONPatch") return;
  const [own, other] =
    patchType === "JSONPatch"
      ? (["jsonPatch", "applyConfiguration"] as const)
      : (["applyConfiguration", "jsonPatch"] as const);
  if (mutation[other]) errors.invalid(other, undefined, `patchType ${patchType} takes only ${own}`);
  if (mutation[own]) checkExpression(`${own}.expression`, mutation[own].expression, own, scope, errors);
  else errors.required(own, `patchType ${patchType} needs it`);
}
