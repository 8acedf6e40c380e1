import type { NodeSelector, NodeSelectorRequirement, NodeSelectorTerm } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import { checkRequirement, checkRequirementValues } from "./labels.ts";
import { checkName } from "./values.ts";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];

/** All but the expressions' values: see `checkNodeSelectorValues`. */
export function checkNodeSelector({ nodeSelectorTerms }: NodeSelector, errors: FieldErrors): void {
  if (!nodeSelectorTerms?.length) errors.required("nodeSelectorTerms", "expected at least one term");
  errors.each("nodeSelectorTerms", nodeSelectorTerms, checkNodeSelectorTerm);
}

/** Servers check these from 1.33, unless the old object already held an invalid one. */
export function checkNodeSelectorValues({ nodeSelectorTerms }: NodeSelector, errors: FieldErrors): void {
  errors.each("nodeSelectorTerms", nodeSelectorTerms, checkTermValues);
}

export function checkNodeSelectorTerm({ matchExpressions, matchFields }: NodeSelectorTerm, errors: FieldErrors): void {
  errors.each("matchExpressions", matchExpressions, checkExpression);
  errors.each("matchFields", matchFields, checkField);
}

function checkTermValues({ matchExpressions }: NodeSelectorTerm, errors: FieldErrors): void {
  errors.each("matchExpressions", matchExpressions, checkRequirementValues);
}

function checkExpression(expression: NodeSelectorRequirement, errors: FieldErrors): void {
  const { key, operator, values } = expression;
  if (operator === "Gt" || operator === "Lt") {
    if (values?.length !== 1) errors.required("values", `${operator} needs exactly one value`);
  } else if (OPERATORS.includes(operator)) {
    checkRequirement(expression, errors);
    return;
  } else errors.invalid("operator", operator, `expected one of ${OPERATORS.join(", ")}`);
  checkName("key", key, qualifiedNameFault, errors);
}

function checkField({ key, operator, values }: NodeSelectorRequirement, errors: FieldErrors): void {
  if (operator !== "In" && operator !== "NotIn") errors.invalid("operator", operator, "expected In or NotIn");
  else if (values?.length !== 1) errors.required("values", "a field is compared with exactly one value");

  if (key !== "metadata.name") errors.invalid("key", key, 'only "metadata.name" can be selected');
  else errors.each("values", values, (name) => checkName("", name, dnsSubdomainFault, errors));
}
