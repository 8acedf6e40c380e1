import { type Awaitable, after } from "../kube/awaitable.ts";
import { diff } from "../kube/json-diff.ts";
import { Attempt } from "./attempt.ts";
import type { Step } from "./chain.ts";
import { denialFor, describeReasons } from "./denial.ts";
import type { Outcome, Phase } from "./events.ts";
import { onlyRemovesFinalizers } from "./match.ts";
import { annotate, type Run } from "./run.ts";

const MOST_PATHS_SHOWN = 5;

/** Runs one hook that the request's kind and operation match, and lets what it did take effect. */
export function runStep(run: Run, step: Step, phase: Phase): Awaitable<Outcome> {
  const { actor, plugin } = step;
  const started = run.observe ? performance.now() : 0;
  const finish = (outcome: Outcome, notes: readonly string[], error?: string): Outcome => {
    const { request, object } = run;
    run.trace?.push({ phase, actor, outcome, notes, patch: outcome === "mutated" ? diff(before, object) : [] });
    if (run.observe && outcome !== "skipped") {
      const seconds = (performance.now() - started) / 1000;
      const shown = error && request.resource.resource === "secrets" ? "withheld, as it may quote a Secret" : error;
      run.observe({ type: "hook", phase, request, actor, outcome, seconds, error: shown });
    }
    return outcome;
  };
  const before = run.object;

  if (!plugin.match?.operations && !plugin.match?.rules && onlyRemovesFinalizers(run.object, run.oldObject)) {
    return finish("skipped", ["the update only removes finalizers from a terminating object"]);
  }
  const exemption = step.exemptions.find(
    ({ covers, expiresAt }) => covers(run.request, run.object ?? run.oldObject) && +run.environment.now() < expiresAt,
  );
  if (exemption) {
    annotate(run, `${actor.name}/exempt`, exemption.reason);
    return finish("exempt", [exemption.reason]);
  }

  return after(attemptTwice(run, step, phase), (attempt) => {
    const outcome = attempt.skipped ? "skipped" : takeEffect(run, step, attempt);
    return finish(outcome, run.trace ? notesOf(attempt) : attempt.notes, attempt.error);
  });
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
  for (const [key, value] of attempt.annotations)
    annotate(run, key.includes("/") ? key : `${actor.name}/${key}`, value);
  const who = actor.type === "plugin" ? "the plugin" : `"${actor.name}"`;
  const reasons = failed ? [{ code: 500, message: `${who} failed: ${error}` }] : attempt.reasons;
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

function notesOf({ notes, reasons, error }: Attempt): string[] {
  return [...notes, ...reasons.map((reason) => describeReasons([reason])), ...(error === undefined ? [] : [error])];
}
