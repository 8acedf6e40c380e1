import type { ReadOptions } from "../../cluster/reader.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import { diff } from "../../patch/diff.ts";
import type { Outcome, Phase } from "../events.ts";
import { onlyRemovesFinalizers } from "../match/match.ts";
import { Attempt } from "./attempt.ts";
import type { Step } from "./chain.ts";
import { type Effect, takeEffect } from "./effect.ts";
import { exemptionFor } from "./exempt.ts";
import type { Run } from "./run.ts";

const LIVE: ReadOptions = { live: true };

/** Runs one hook that the request's kind and operation match, lets what it did take effect, and records that. */
export function runStep(run: Run, step: Step, phase: Phase): Awaitable<Outcome> {
  const { actor } = step;
  const { object: before, request, observe } = run;
  const started = observe ? performance.now() : 0;
  const warned = run.warnings.length;

  return after(effectOf(run, step, phase), (effect) => {
    const { outcome, error, violations = [] } = effect;
    if (run.tracesAll || (run.trace && outcome !== "passed" && outcome !== "skipped")) {
      const { error: _error, violations: _violations, ...told } = effect;
      const patch = run.tracesAll && outcome === "mutated" ? diff(before, run.object) : [];
      run.traceStep({ phase, actor, ...told, warnings: run.warnings.slice(warned), patch });
    }
    if (observe && outcome !== "skipped") {
      observe({
        type: "hook",
        phase,
        request,
        actor,
        outcome,
        seconds: (performance.now() - started) / 1000,
        error,
        violations,
      });
    }
    return outcome;
  });
}

function effectOf(run: Run, step: Step, phase: Phase): Awaitable<Effect> {
  const { match } = step.plugin;
  if (!match?.operations && !match?.rules && onlyRemovesFinalizers(run.object, run.oldObject)) {
    return { outcome: "skipped", notes: ["the update only removes finalizers"] };
  }
  const act = (): Awaitable<Effect> =>
    after(attemptTwice(run, step, phase), (attempt) => takeEffect(run, step, attempt));
  if (step.exemptions.length === 0) return act();
  return exemptionFor(run, step).then((reason) => (reason ? { outcome: "exempt", notes: [reason] } : act()));
}

/** A refusal that may rest on a lagging cache is tried once more, from the untouched object, on live reads. */
function attemptTwice(run: Run, step: Step, phase: Phase): Awaitable<Attempt> {
  const first = new Attempt(run, step, phase).start();
  if (!run.reader.cached) return first;
  return after(first, (attempt) => {
    const refused = attempt.denied || attempt.error !== undefined;
    return refused && attempt.lookups.count > 0 && !attempt.overran
      ? confirm(attempt, new Attempt(run, step, phase, LIVE))
      : attempt;
  });
}

async function confirm(refusal: Attempt, retry: Attempt): Promise<Attempt> {
  await retry.start();
  // An outage must not turn a refusal into a failure, which the failure policy might let through.
  return retry.error !== undefined && !retry.denied ? refusal : retry;
}
