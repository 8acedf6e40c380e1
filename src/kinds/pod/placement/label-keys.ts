// matchLabelKeys and mismatchLabelKeys, which narrow a selector by the values of the Pod's own labels.
import type { PodAffinityTerm, PodSpec, PodTemplateSpec } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { getKey } from "../../../kube/json.ts";
import { qualifiedNameFault } from "../../../kube/names.ts";
import type { Labels } from "../../../kube/selector.ts";
import { checkName, isRepeat } from "../../checks/values.ts";
import type { Server } from "../../strategy.ts";

type Keyed = Pick<PodAffinityTerm, "labelSelector" | "matchLabelKeys" | "mismatchLabelKeys">;

const NEEDS_SELECTOR = "it needs a labelSelector to add to";
const IN_SELECTOR = "the labelSelector already has this key";

/** A new Pod's keys become requirements of their selectors. */
export function mergeLabelKeys({ metadata, spec }: Required<PodTemplateSpec>, { gates }: Server): void {
  for (const term of podAffinityTermsOf(spec)) merge(term, metadata.labels);
  if (!gates.MatchLabelKeysInPodTopologySpreadSelectorMerge) return;
  for (const constraint of spec.topologySpreadConstraints ?? []) merge(constraint, metadata.labels);
}

export function podAffinityTermsOf({ affinity }: PodSpec): PodAffinityTerm[] {
  if (!affinity) return [];
  return [affinity.podAffinity, affinity.podAntiAffinity].flatMap((rules) => [
    ...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
}

/** For keys that are merged, so that the selector may hold each once. */
export function checkLabelKeys(term: Keyed, errors: FieldErrors): void {
  const { labelSelector, matchLabelKeys, mismatchLabelKeys } = term;
  for (const field of ["matchLabelKeys", "mismatchLabelKeys"] as const) {
    if (labelSelector) errors.each(field, term[field], checkKey);
    else if (term[field]) errors.forbidden(field, NEEDS_SELECTOR);
  }
  if (!matchLabelKeys) return;

  const indexes = new Map(matchLabelKeys.map((key, index) => [key, index]));
  const selected = new Set(Object.keys(labelSelector?.matchLabels ?? {}));
  for (const { key } of labelSelector?.matchExpressions ?? []) {
    const index = indexes.get(key);
    // The server leaves `matchLabelKeys` out of this path.
    if (isRepeat(selected, key) && index !== undefined) errors.invalid(index, key, IN_SELECTOR);
  }
  const mismatched = new Set(mismatchLabelKeys);
  errors.each("matchLabelKeys", matchLabelKeys, (key) => {
    if (mismatched.has(key)) errors.invalid("", key, "mismatchLabelKeys has this key too");
  });
}

/** For keys that the scheduler applies, so that the selector may not hold them at all. */
export function checkUnmergedLabelKeys({ labelSelector, matchLabelKeys }: Keyed, errors: FieldErrors): void {
  if (!matchLabelKeys) return;
  if (!labelSelector) errors.forbidden("matchLabelKeys", NEEDS_SELECTOR);
  const selected = new Set(Object.keys(labelSelector?.matchLabels ?? {}));
  for (const { key } of labelSelector?.matchExpressions ?? []) selected.add(key);
  errors.each("matchLabelKeys", matchLabelKeys, (key) => {
    checkKey(key, errors);
    if (selected.has(key)) errors.invalid("", key, IN_SELECTOR);
  });
}

function checkKey(key: string, errors: FieldErrors): void {
  checkName("", key, qualifiedNameFault, errors);
}

function merge({ labelSelector, matchLabelKeys, mismatchLabelKeys }: Keyed, labels: Labels | undefined): void {
  if (!labelSelector) return;
  const add = (key: string, operator: string): void => {
    const value = getKey(labels, key);
    if (value !== undefined) (labelSelector.matchExpressions ??= []).push({ key, operator, values: [value] });
  };
  for (const key of matchLabelKeys ?? []) add(key, "In");
  for (const key of mismatchLabelKeys ?? []) add(key, "NotIn");
}
