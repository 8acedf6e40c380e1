import type { LabelSelector } from "../../../schemas/types/meta-v1.ts";
import { checkLabelSelector, checkLegacyLabelSelector, hasInvalidLabelValue } from "./labels.ts";

/** The check for an object's selectors, given its old ones: a value stored before the rule existed blocks no update. */
export function labelSelectorCheck(...old: (LabelSelector | undefined)[]): typeof checkLabelSelector {
  return old.some(hasInvalidLabelValue) ? checkLegacyLabelSelector : checkLabelSelector;
}
