import type { JobSpec, JobStatus } from "../../../schemas/types/batch-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Gates } from "../../release/gates.ts";
import { isUnchanged, withFraction } from "../checks/changes.ts";
import { checkNonNegative, isRepeat } from "../checks/values.ts";
import { defineStatus } from "../define-status.ts";
import { indexesFault, shareAnIndex } from "./indexes.ts";

/** A status with its true conditions as flags. */
interface Progress extends JobStatus {
  readonly isComplete: boolean;
  readonly isFailed: boolean;
  readonly isFinished: boolean;
  /** FailureTarget and SuccessCriteriaMet: the outcome is settled, though Pods may still run. */
  readonly willFail: boolean;
  readonly willSucceed: boolean;
}

interface Step {
  readonly spec: JobSpec;
  readonly now: Progress;
  readonly old: Progress;
  /** A rule applies only if a part that it reads has changed, so that a stored status can always be kept. */
  changes(...parts: (keyof Progress)[]): boolean;
}

export const jobStatus = defineStatus<Kinds["batch/v1/Job"]>({
  checkUpdate({ spec, status = {} }, { status: oldStatus = {} }, errors, { server: { gates }, sent, isRewritten }) {
    const given = isRewritten ? undefined : (sent as { status?: JobStatus } | undefined)?.status;
    const startTime = withFraction(status.startTime, given?.startTime);
    const completionTime = withFraction(status.completionTime, given?.completionTime);
    const [now, old] = [progressOf({ ...status, startTime, completionTime }), progressOf(oldStatus)];
    const step: Step = {
      spec,
      now,
      old,
      changes: (...parts) => parts.some((part) => !isUnchanged(now[part], old[part])),
    };
    errors.at("status", status, () => {
      checkCounts(status, errors);
      checkSuccess(step, errors, gates);
      // Once any controller may manage a Job, the server holds it to what its own would do.
      if (!gates.JobManagedBy) return;
      checkOutcome(step, errors);
      checkPods(step, errors);
      checkTimes(step, errors, gates);
      checkIndexes(step, errors);
    });
  },
});

function hasCondition({ conditions }: JobStatus, type: string, status = "True"): boolean {
  return conditions?.some((each) => each.type === type && each.status === status) ?? false;
}

function progressOf(status: JobStatus): Progress {
  const isComplete = hasCondition(status, "Complete");
  const isFailed = hasCondition(status, "Failed");
  const willFail = hasCondition(status, "FailureTarget");
  const willSucceed = hasCondition(status, "SuccessCriteriaMet");
  return { ...status, isComplete, isFailed, isFinished: isComplete || isFailed, willFail, willSucceed };
}

function checkCounts(status: JobStatus, errors: FieldErrors): void {
  for (const field of ["active", "succeeded", "failed", "ready", "terminating"] as const) {
    checkNonNegative(field, status[field], errors);
  }
  const seen = new Set<string>();
  for (const list of ["succeeded", "failed"] as const) {
    errors.each(`uncountedTerminatedPods.${list}`, status.uncountedTerminatedPods?.[list], (uid) => {
      if (!uid) errors.invalid("", uid, "expected a Pod's uid");
      else if (isRepeat(seen, uid)) errors.duplicate("", uid);
    });
  }
}

function checkSuccess({ spec, now, old }: Step, errors: FieldErrors, gates: Gates): void {
  const refuse = (why: string): void => errors.invalid("conditions", undefined, why);
  if (now.willSucceed && (now.isFailed || now.willFail)) refuse("SuccessCriteriaMet excludes Failed and FailureTarget");
  if (spec.successPolicy && now.isComplete && !now.willSucceed) {
    refuse("a successPolicy needs SuccessCriteriaMet first");
  }
  const mayAlwaysSucceed = gates.JobManagedBy || gates.JobPodReplacementPolicy || old.willSucceed;
  if (now.willSucceed && !spec.successPolicy && !mayAlwaysSucceed) refuse("SuccessCriteriaMet needs a successPolicy");
  if (old.willSucceed && !now.willSucceed) refuse("SuccessCriteriaMet cannot be taken back");
  if (old.isComplete && !old.willSucceed && now.willSucceed) refuse("SuccessCriteriaMet cannot follow Complete");
}

function checkOutcome({ now, old, changes }: Step, errors: FieldErrors): void {
  const refuse = (why: string): void => errors.invalid("conditions", undefined, why);
  if (now.isComplete) {
    if (now.isFailed && changes("isComplete", "isFailed")) refuse("Complete excludes Failed");
    if (now.willFail && changes("isComplete", "willFail")) refuse("Complete excludes FailureTarget");
    if (!now.willSucceed && changes("isComplete", "willSucceed")) refuse("Complete needs SuccessCriteriaMet");
  }
  if (now.isFailed && !now.willFail && changes("isFailed", "failedIndexes")) refuse("Failed needs FailureTarget");
  if ((["isComplete", "isFailed", "willFail"] as const).some((flag) => old[flag] && !now[flag])) {
    refuse("Complete, Failed and FailureTarget cannot be taken back");
  }
}

function checkPods({ spec, now, old, changes }: Step, errors: FieldErrors): void {
  const { active = 0, ready, uncountedTerminatedPods: uncounted } = now;
  const left = {
    active,
    terminating: now.terminating ?? 0,
    uncountedTerminatedPods: Object.keys(uncounted ?? {}).length,
  };
  for (const field of ["active", "terminating", "uncountedTerminatedPods"] as const) {
    if (now.isFinished && left[field] > 0 && changes("isFinished", field)) {
      errors.invalid(field, now[field], "a finished Job has no such Pods");
    }
  }
  if (ready !== undefined && ready > active && changes("ready", "active")) {
    errors.invalid("ready", ready, "expected at most status.active");
  }
  // An elastic Job forgets the successes of the indexes that it drops.
  const isElastic = spec.completionMode === "Indexed" && spec.completions === spec.parallelism;
  for (const field of isElastic ? (["failed"] as const) : (["failed", "succeeded"] as const)) {
    const [count, before] = [now[field] ?? 0, old[field] ?? 0];
    if (count < before) errors.invalid(field, count, `it cannot fall below the old ${before}`);
  }
}

function checkTimes({ spec, now, old, changes }: Step, errors: FieldErrors, gates: Gates): void {
  const { startTime: start, completionTime: end } = now;
  const refuseEnd = (why: string): void => errors.invalid("completionTime", end, why);
  if (changes("isComplete", "completionTime")) {
    if (end && !now.isComplete) refuseEnd("needs the condition Complete");
    if (!end && now.isComplete) errors.required("completionTime", "the Job is Complete");
  }
  if (start && end && Date.parse(end) < Date.parse(start) && changes("startTime", "completionTime")) {
    refuseEnd("it is before startTime");
  }
  if (end && old.completionTime && end !== old.completionTime) refuseEnd("field is immutable once it is set");

  const neverRuns = spec.suspend && spec.completions === 0;
  if (!start && now.isFinished && !neverRuns && changes("isFinished", "startTime")) {
    errors.required("startTime", "the Job has finished");
  }
  const isResuming = hasCondition(old, "Suspended") && hasCondition(now, "Suspended", "False");
  if (!old.startTime || start === old.startTime || spec.suspend || isResuming) return;
  const why = "it can change only while the Job is suspended";
  if (gates.callsJobStartImmutable) errors.invalid("startTime", start, why);
  else errors.required("startTime", why);
}

function checkIndexes({ spec, now, changes }: Step, errors: FieldErrors): void {
  const { completions } = spec;
  const { completedIndexes: completed = "", failedIndexes: failed } = now;
  const checkList = (field: string, list: string, lacks: string | false): void => {
    const fault = lacks ? `needs ${lacks}` : completions !== undefined && indexesFault(list, completions);
    if (fault) errors.invalid(field, list, fault);
  };
  if (completed && changes("completedIndexes")) {
    checkList("completedIndexes", completed, spec.completionMode !== "Indexed" && "completionMode: Indexed");
  }
  if (failed === undefined) return;
  if (changes("failedIndexes")) {
    checkList("failedIndexes", failed, spec.backoffLimitPerIndex === undefined && "backoffLimitPerIndex");
  }
  if (changes("completedIndexes", "failedIndexes") && shareAnIndex(completed, failed, completions ?? 0)) {
    errors.invalid("failedIndexes", failed, "an index cannot have both failed and completed");
  }
}
