import { describeCause } from "../../kube/status.ts";
import { diff } from "../../patch/diff.ts";
import type { Outcome, TraceEntry } from "../events.ts";
import type { Severity } from "../findings.ts";
import type { Attempt } from "./attempt.ts";
import type { Step } from "./chain.ts";
import type { Remark } from "./context.ts";
import { causeOf, denialFor, describeRemarks, worded } from "./denial.ts";
import type { Run } from "./run.ts";
import { WITHHELD } from "./secrets.ts";

/** What came of a step, for the trace and the observer. */
export interface Effect
  extends Partial<Pick<TraceEntry, "conclusion" | "notes" | "faults" | "annotations" | "touchedSecret">> {
  readonly outcome: Outcome;
  readonly error?: string;
  readonly violations?: readonly string[];
}

const MOST_PATHS_SHOWN = 5;

/** Lets an attempt touch the request, as far as the step's failure policy and mode allow. */
export function takeEffect(run: Run, step: Step, attempt: Attempt): Effect {
  const { conclusion, notes, annotations, error, remarks } = attempt;
  if (step.needsNamespace) attempt.lookups.noteAssumption(step.actor);
  if (attempt.skipped) return { outcome: "skipped", notes };
  if (remarks.length === 0 && annotations.length === 0 && error === undefined && !attempt.mutated) {
    return {
      outcome: "passed",
      conclusion,
      notes,
      touchedSecret: (notes.length > 0 && attempt.touchedSecret) || undefined,
    };
  }

  // A denial stands even if the hook went on to fail.
  const failed = error !== undefined && !attempt.denied;
  const refusals = failed ? [failureOf(step, error)] : remarks.filter(({ severity }) => severity === "error");
  const outcome =
    failed && step.plugin.failurePolicy === "Ignore"
      ? failOpen(run, step, attempt)
      : apply(run, step, attempt, refusals);
  return {
    outcome,
    conclusion,
    error,
    annotations,
    notes: error === undefined || outcome === "failed" ? notes : [...notes, error],
    faults: failed && outcome !== "failed" ? [] : refusals.map(worded).map(causeOf),
    violations: run.observe && violationsOf(run, attempt, outcome === "ignored" ? [] : refusals),
    ...(attempt.touchedSecret && { touchedSecret: true }),
  };
}

function failOpen(run: Run, step: Step, attempt: Attempt): Outcome {
  run.annotate(`${step.actor.name}/failed-open`, "the hook failed, and its failure policy is Ignore");
  record(run, step, attempt, "warning", {
    message: `failed, which its failure policy allows: ${attempt.error}`,
    isScreened: true,
  });
  return "ignored";
}

function apply(run: Run, step: Step, attempt: Attempt, refusals: readonly Remark[]): Outcome {
  passOnRemarks(run, step, attempt);
  if (refusals.length === 0 && !attempt.mutated) return "passed";
  if (attempt.mode !== "enforce") return holdBack(run, step, attempt, refusals);

  if (refusals.length === 0) {
    run.object = attempt.mutated;
    run.holdsSecret = attempt.touchedSecret;
    return "mutated";
  }
  for (const refusal of refusals) record(run, step, attempt, "error", refusal);
  run.denial ??= denialFor(step, refusals, run.request);
  return attempt.denied ? "denied" : "failed";
}

/** All that a hook said but its refusals, which depend on its mode. */
function passOnRemarks(run: Run, step: Step, attempt: Attempt): void {
  for (const remark of attempt.remarks) {
    if (remark.severity === "error") continue;
    record(run, step, attempt, remark.severity, remark);
    if (remark.severity === "warning") warn(run, step, worded(remark).message);
  }
  for (const [key, value] of attempt.annotations) {
    run.annotate(key.includes("/") ? key : `${step.actor.name}/${key}`, value);
  }
}

/** In `warn` and `audit` mode, a denial or a change is only told of. */
function holdBack(run: Run, step: Step, attempt: Attempt, refusals: readonly Remark[]): Outcome {
  const { name } = step.actor;
  const { mode } = attempt;
  const finding = refusals.length > 0 ? `would deny this: ${describeRemarks(refusals)}` : describeChange(run, attempt);
  if (refusals.length === 0) record(run, step, attempt, "warning", { message: finding });
  for (const refusal of refusals) record(run, step, attempt, "audit", refusal);
  if (mode === "warn") run.warnings.push(oneLine(`${name} ${finding}`));
  // An annotation goes into the cluster's audit log.
  run.annotate(`${name}/${mode}`, attempt.touchedSecret && refusals.length > 0 ? WITHHELD : finding);
  return mode === "warn" ? "warned" : "audited";
}

/** For the log: what was found, but not enforced. */
function violationsOf(run: Run, attempt: Attempt, refusals: readonly Remark[]): string[] {
  const isHeldBack = attempt.mode !== "enforce";
  const found = [...(isHeldBack ? refusals : []), ...attempt.remarks.filter(({ severity }) => severity === "audit")];
  const texts = found.map(describeCause);
  if (isHeldBack && attempt.mutated) texts.push(describeChange(run, attempt));
  return attempt.touchedSecret && texts.length > 0 ? [WITHHELD] : texts;
}

function record(
  run: Run,
  { actor }: Step,
  attempt: Attempt,
  severity: Severity,
  remark: Omit<Remark, "severity">,
): void {
  run.findings?.push({
    by: actor,
    severity,
    ...causeOf(remark),
    ...(remark.source && { source: remark.source }),
    ...(attempt.touchedSecret && !remark.isScreened && { touchedSecret: true }),
  });
}

/** The API server drops a warning that holds a control character. Postern mends those that it would send as a webhook. */
function warn(run: Run, { traits }: Step, text: string): void {
  if (run.settler.isWebhook || traits.needsSignature) run.warnings.push(oneLine(text));
  else if (oneLine(text) === text) run.warnings.push(text);
}

function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

function describeChange(run: Run, { mutated }: Attempt): string {
  const paths = diff(run.object, mutated).map(({ path }) => path);
  const more = paths.length > MOST_PATHS_SHOWN ? ` and ${paths.length - MOST_PATHS_SHOWN} more` : "";
  return `would change ${paths.slice(0, MOST_PATHS_SHOWN).join(", ")}${more}`;
}

function failureOf({ actor, traits }: Step, error: string): Remark {
  const culprit = traits.needsSignature ? "the plugin" : `"${actor.name}"`;
  return { severity: "error", code: 500, message: `${culprit} failed: ${error}`, isScreened: true };
}
