import type { LabelSelector, LabelSelectorRequirement } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Labels } from "../../kube/selector.ts";
import { checkName, mapByteLength } from "./values.ts";

const OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist"];
const MAX_ANNOTATION_BYTES = 256 * 1024;

export function checkLabels(labels: Labels, errors: FieldErrors): void {
  for (const key in labels) {
    checkName("", key, qualifiedNameFault, errors);
    checkName("", labels[key], labelValueFault, errors);
  }
}

export function checkAnnotations(annotations: Labels, errors: FieldErrors): void {
  let length = 0;
  for (const key in annotations) {
    const fault = qualifiedNameFault(key.toLowerCase());
    if (fault) errors.invalid("", key, fault);
    length += key.length + (annotations[key]?.length ?? 0);
  }
  // No UTF-16 unit takes more than three bytes.
  if (length * 3 <= MAX_ANNOTATION_BYTES) return;
  if (mapByteLength(annotations) > MAX_ANNOTATION_BYTES) {
    errors.tooLong("", MAX_ANNOTATION_BYTES, "bytes in all keys and values");
  }
}

export function checkLabelSelector(selector: LabelSelector, errors: FieldErrors): void {
  checkLegacyLabelSelector(selector, errors);
  errors.each("matchExpressions", selector.matchExpressions, checkRequirementValues);
}

/** Lets expressions hold any value, as the server does on update if the old object `hasInvalidLabelValue`. */
export function checkLegacyLabelSelector(selector: LabelSelector, errors: FieldErrors): void {
  errors.at("matchLabels", selector.matchLabels, checkLabels);
  errors.each("matchExpressions", selector.matchExpressions, checkRequirement);
}

export function hasInvalidLabelValue(selector: LabelSelector | undefined): boolean {
  return selector?.matchExpressions?.some(({ values }) => values?.some(labelValueFault)) ?? false;
}

export function checkRequirementValues({ values }: LabelSelectorRequirement, errors: FieldErrors): void {
  errors.each("values", values, checkLabelValue);
}

export function checkRequirement(requirement: LabelSelectorRequirement, errors: FieldErrors): void {
  const { key, operator } = requirement;
  if (OPERATORS.includes(operator)) checkValueCount(requirement, errors);
  else errors.invalid("operator", operator, "expected In, NotIn, Exists or DoesNotExist");
  checkName("key", key, qualifiedNameFault, errors);
}

export function checkValueCount({ operator, values }: LabelSelectorRequirement, errors: FieldErrors): void {
  if (operator === "In" || operator === "NotIn") {
    if (!values?.length) errors.required("values", `${operator} needs at least one value`);
  } else if (operator === "Exists" || operator === "DoesNotExist") {
    if (values?.length) errors.forbidden("values", `${operator} takes no values`);
  }
}

function checkLabelValue(value: string, errors: FieldErrors): void {
  checkName("", value, labelValueFault, errors);
}

/** The check for an object's selectors, given its old ones: a value stored before the rule existed blocks no update. */
export function labelSelectorCheck(old: readonly (LabelSelector | undefined)[]): typeof checkLabelSelector {
  return old.some(hasInvalidLabelValue) ? checkLegacyLabelSelector : checkLabelSelector;
}
