import type * as flow from "../../../schemas/types/flowcontrol-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkEnum, checkName, checkRange, checkRequiredName, checkWildcardList } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkMandatory, MANDATORY_SCHEMAS } from "./mandatory.ts";
import { flowControlStatus } from "./status.ts";

const VERBS = ["create", "delete", "deletecollection", "get", "list", "patch", "proxy", "update", "watch"];
const SUBJECT_FIELDS = new Map([
  ["Group", "group"],
  ["ServiceAccount", "serviceAccount"],
  ["User", "user"],
] as const);

export const flowSchema = defineKind<ObjectHeader & { spec: flow.FlowSchemaSpec }>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: {},
  generation: ({ spec }) => spec,
  subresources: { status: flowControlStatus },

  defaults({ spec }) {
    spec.matchingPrecedence ||= 1000;
  },

  check({ metadata, spec }, errors) {
    // The first place is kept for the schema that exempts cluster administrators.
    checkRange("spec.matchingPrecedence", spec.matchingPrecedence, metadata.name === "exempt" ? 1 : 2, 10_000, errors);
    checkEnum("spec.distinguisherMethod.type", spec.distinguisherMethod?.type, ["ByNamespace", "ByUser"], errors);
    checkRequiredName(
      "spec.priorityLevelConfiguration.name",
      spec.priorityLevelConfiguration.name,
      dnsSubdomainFault,
      errors,
    );
    errors.each("spec.rules", spec.rules, checkRule);
    checkMandatory(spec, MANDATORY_SCHEMAS.get(metadata.name ?? ""), errors);
  },
});

function checkRule(
  { subjects, resourceRules, nonResourceRules }: flow.PolicyRulesWithSubjects,
  errors: FieldErrors,
): void {
  if (!subjects?.length) errors.required("subjects", "expected at least one subject");
  if (!resourceRules && !nonResourceRules) errors.required("", "set resourceRules or nonResourceRules");
  errors.each("subjects", subjects, checkSubject);
  errors.each("resourceRules", resourceRules, checkResourceRule);
  errors.each("nonResourceRules", nonResourceRules, ({ verbs, nonResourceURLs: urls }) => {
    checkVerbs(verbs, errors);
    checkWildcardList("nonResourceURLs", urls, errors);
    if (!urls?.includes("*")) errors.each("nonResourceURLs", urls, (url) => checkName("", url, urlFault, errors));
  });
}

function checkSubject(subject: flow.Subject, errors: FieldErrors): void {
  const own = SUBJECT_FIELDS.get(subject.kind as "User");
  if (!own) {
    errors.notSupported("kind", subject.kind, [...SUBJECT_FIELDS.keys()]);
    return;
  }
  for (const [kind, field] of SUBJECT_FIELDS) {
    if (field !== own && subject[field]) errors.forbidden(field, `needs kind ${kind}`);
  }
  if (!subject[own]) errors.required(own, `kind ${subject.kind} needs it`);
  else if (!subject[own].name) errors.required(`${own}.name`);
  if (own !== "serviceAccount") return;
  errors.at(own, subject[own], ({ name, namespace }) => {
    if (name && name !== "*") checkName("name", name, dnsSubdomainFault, errors);
    checkRequiredName("namespace", namespace, dnsLabelFault, errors);
  });
}

function checkResourceRule(rule: flow.ResourcePolicyRule, errors: FieldErrors): void {
  const { namespaces } = rule;
  checkVerbs(rule.verbs, errors);
  checkWildcardList("apiGroups", rule.apiGroups, errors);
  checkWildcardList("resources", rule.resources, errors);
  if (namespaces?.length || !rule.clusterScope) checkWildcardList("namespaces", namespaces, errors);
  if (!namespaces?.includes("*")) {
    errors.each("namespaces", namespaces, (name) => checkName("", name, dnsLabelFault, errors));
  }
}

function checkVerbs(verbs: string[] | undefined, errors: FieldErrors): void {
  checkWildcardList("verbs", verbs, errors);
  if (verbs && !verbs.includes("*")) {
    checkEnum(
      "verbs",
      verbs.find((verb) => !VERBS.includes(verb)),
      VERBS,
      errors,
    );
  }
}

function urlFault(url: string): string | undefined {
  const isValid = url.startsWith("/") && !/ |\/\/|\*/.test(url.replace(/\/\*$/, "/"));
  return isValid ? undefined : 'expected a path such as "/healthz" or "/healthz/*", without spaces or "//"';
}
