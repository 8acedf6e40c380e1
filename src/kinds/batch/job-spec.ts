// What a Job and a CronJob's template of one have in common. Paths start inside the Job's spec.
import type { JobSpec } from "../../../schemas/types/batch-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { domainPathFault } from "../checks/domains.ts";
import { byteLength, checkEnum, checkNonNegative, checkRequiredName } from "../checks/values.ts";
import { checkTemplate } from "../pod/template.ts";
import type { Server } from "../strategy.ts";
import { checkFailurePolicy } from "./failure-policy.ts";
import { checkSuccessPolicy } from "./success-policy.ts";

const COUNTS = [
  "parallelism",
  "completions",
  "activeDeadlineSeconds",
  "backoffLimit",
  "ttlSecondsAfterFinished",
  "backoffLimitPerIndex",
  "maxFailedIndexes",
] as const;
const NEEDS_INDEXES = "it needs completionMode: Indexed";

// A Job's status lists its indexes, so their number is limited.
const MANY_INDEXES = 100_000;
const LIMIT_WITH_MANY_INDEXES = 10_000;

export function checkJobSpec(spec: JobSpec, old: JobSpec | undefined, errors: FieldErrors, server: Server): void {
  for (const field of COUNTS) checkNonNegative(field, spec[field], errors);
  if (spec.managedBy !== undefined) {
    checkRequiredName("managedBy", spec.managedBy, domainPathFault, errors);
    if (byteLength(spec.managedBy) > 63) errors.tooLong("managedBy", 63);
  }
  checkCompletionMode(spec, errors);
  checkFailurePolicy(spec, errors);
  const replacements = spec.podFailurePolicy ? ["Failed"] : ["Failed", "TerminatingOrFailed"];
  checkEnum("podReplacementPolicy", spec.podReplacementPolicy, replacements, errors);
  checkTemplate(spec.template, old?.template, errors, server);
  checkRestartPolicy(spec, errors);
}

function checkCompletionMode(spec: JobSpec, errors: FieldErrors): void {
  const { completionMode: mode = "NonIndexed", backoffLimitPerIndex, maxFailedIndexes } = spec;
  checkEnum("completionMode", mode, ["NonIndexed", "Indexed"], errors);
  if (maxFailedIndexes !== undefined && backoffLimitPerIndex === undefined) {
    errors.required("backoffLimitPerIndex", "maxFailedIndexes needs it");
  }
  if (mode === "Indexed") {
    checkIndexCounts(spec, errors);
    checkSuccessPolicy(spec, errors);
    return;
  }
  if (spec.successPolicy) errors.invalid("successPolicy", undefined, NEEDS_INDEXES);
  if (mode !== "NonIndexed") return;
  if (backoffLimitPerIndex !== undefined) errors.invalid("backoffLimitPerIndex", backoffLimitPerIndex, NEEDS_INDEXES);
  if (maxFailedIndexes !== undefined) errors.invalid("maxFailedIndexes", maxFailedIndexes, NEEDS_INDEXES);
}

function checkIndexCounts(spec: JobSpec, errors: FieldErrors): void {
  const { completions, parallelism = 0, maxFailedIndexes } = spec;
  if (completions === undefined) errors.required("completions", "completionMode: Indexed needs it");

  const tracksManyFailures = (completions ?? 0) > MANY_INDEXES && spec.backoffLimitPerIndex !== undefined;
  const most = tracksManyFailures ? LIMIT_WITH_MANY_INDEXES : MANY_INDEXES;
  if (parallelism > most) errors.invalid("parallelism", parallelism, `expected at most ${most} for this indexed Job`);

  const mostFailed = Math.min(most, completions ?? most);
  if (maxFailedIndexes === undefined) {
    if (tracksManyFailures) errors.required("maxFailedIndexes", `more than ${MANY_INDEXES} completions need it`);
  } else if (maxFailedIndexes > mostFailed) {
    errors.invalid("maxFailedIndexes", maxFailedIndexes, `expected at most ${mostFailed} for this Job's completions`);
  }
}

function checkRestartPolicy({ template, podFailurePolicy }: JobSpec, errors: FieldErrors): void {
  const step = "template.spec.restartPolicy";
  const policy = template.spec?.restartPolicy;
  // Always is the default, so the user has most likely set nothing.
  if (policy === "Always") errors.required(step, "a Job's Pods must end: set OnFailure or Never");
  else if (policy === "OnFailure" && podFailurePolicy) errors.invalid(step, policy, "a podFailurePolicy needs Never");
  else checkEnum(step, policy, ["OnFailure", "Never"], errors);
}
