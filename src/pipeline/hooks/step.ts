import { type Awaitable, after } from "../../kube/awaitable.ts";
import { diff } from "../../patch/diff.ts";
import type { Outcome, Phase } from "../events.ts";
import { onlyRemovesFinalizers } from "../match/match.ts";
import { Attempt } from "./attempt.ts";
import type { Step } from "./chain.ts";
import { denialFor, describeReasons, faultsOf } from "./denial.ts";
import { annotate, type Run, traceStep } from "./run.ts";

const MOST_PATHS_SHOWN = 5;

type Report = Pick<Attempt, "notes"> & Partial<Pick<Attempt, "reasons" | "annotations" | "error">>;

/** Runs one hook that the request's kind and operation match, and lets what it did take effect. */
export function runStep(run: Run, step: Step, phase: Phase): Awaitable<Outcome> {
  const { actor, plugin } = step;
  const { object: before, request, observe } = run;
  const started = observe ? performance.now() : 0;
  const warned = run.warnings.length;

  const finish = (outcome: Outcome, { notes, reasons = [], annotations = [], error }: Report): Outcome => {
    if (run.trace) {
      const patch = outcome === "mutated" ? diff(before, run.object) : [];
      const failure = outcome === "failed" ? [{ message: failureOf(step, error) }] : [];
      const faults = [...faultsOf(reasons), ...failure];
      const allNotes = error === undefined || outcome === "failed" ? notes : [...notes, error];
      const warnings = run.warnings.slice(warned);
      traceStep(run, { phase, actor, outcome, notes: allNotes, faults, warnings, annotations, patch });
    }
    if (observe && outcome !== "skipped") {
      const seconds = (performance.now() - started) / 1000;
      const shown = error && request.resource.resource === "secrets" ? "withheld, as it may quote a Secret" : error;
      observe({ type: "hook", phase, request, actor, outcome, seconds, error: shown });
    }
    return outcome;
  };

  if (!plugin.match?.operations && !plugin.match?.rules && onlyRemovesFinalizers(before, run.oldObject)) {
    return finish("skipped", { notes: ["the update only removes finalizers from a terminating object"] });
  }
  for (const { covers, expiresAt, reason } of step.exemptions) {
    if (!covers(request, before ?? run.oldObject) || run.environment.now().getTime() >= expiresAt) continue;
    annotate(run, `${actor.name}/exempt`, reason);
    return finish("exempt", { notes: [reason] });
  }
  return after(attemptTwice(run, step, phase), (attempt) =>
    finish(attempt.skipped ? "skipped" : takeEffect(run, step, attempt), attempt),
  );
}

/** A refusal that may rest on a lagging cache is tried once more, from the untouched object, on live reads. */
function attemptTwice(run: Run, step: Step, phase: Phase): Awaitable<Attempt> {
  const first = new Attempt(run, step, phase, { live: false }).start();
  if (!run.reader.cached) return first;
  return after(first, (attempt) => {
    const refused = attempt.reasons.length > 0 || attempt.error !== undefined;
    if (!refused || !attempt.lookedUp || attempt.overran) return attempt;
    return after(new Attempt(run, step, phase, { live: true }).start(), (second) =>
      // An outage must not turn a refusal into a failure, which the failure policy might let through.
      second.error !== undefined && second.reasons.length === 0 ? attempt : second,
    );
  });
}

function takeEffect(run: Run, step: Step, attempt: Attempt): Outcome {
  const { actor, plugin, mode } = step;
  const { error, mutated } = attempt;
  // A denial stands even if the hook went on to fail.
  const failed = error !== undefined && attempt.reasons.length === 0;
  if (failed && plugin.failurePolicy === "Ignore") {
    annotate(run, `${actor.name}/failed-open`, "the hook failed, and its failure policy is Ignore");
    return "ignored";
  }

  for (const warning of attempt.warnings) run.warnings.push(warning);
  for (const [key, value] of attempt.annotations) {
    annotate(run, key.includes("/") ? key : `${actor.name}/${key}`, value);
  }
  const reasons = failed ? [{ code: 500, message: failureOf(step, error) }] : attempt.reasons;
  if (reasons.length === 0 && !mutated) return "passed";

  if (mode !== "enforce") {
    const finding =
      reasons.length > 0 ? `deny this: ${describeReasons(reasons)}` : `change ${changedPaths(run, attempt)}`;
    if (mode === "warn") run.warnings.push(`${actor.name} would ${finding}`);
    annotate(run, `${actor.name}/${mode}`, `would ${finding}`);
    return mode === "warn" ? "warned" : "audited";
  }
  if (reasons.length === 0) {
    run.object = mutated;
    return "mutated";
  }
  run.denial ??= denialFor(actor, reasons, run.request);
  return failed ? "failed" : "denied";
}

function changedPaths(run: Run, { mutated }: Attempt): string {
  const paths = diff(run.object, mutated).map(({ path }) => path);
  const more = paths.length > MOST_PATHS_SHOWN ? ` and ${paths.length - MOST_PATHS_SHOWN} more` : "";
  return paths.slice(0, MOST_PATHS_SHOWN).join(", ") + more;
}

function failureOf({ actor }: Step, error: string | undefined): string {
  return `${actor.type === "plugin" ? "the plugin" : `"${actor.name}"`} failed: ${error}`;
}
