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

/** One step's turn at one request, and how things stood when it came. */
interface Turn {
  readonly run: Run;
  readonly step: Step;
  readonly phase: Phase;
  readonly before: Run["object"];
  readonly warned: number;
  readonly started: number;
}

/** Runs one hook that the request's kind and operation match, lets what it did take effect, and records that. */
export function runStep(run: Run, step: Step, phase: Phase): Awaitable<Outcome> {
  const started = run.observe ? performance.now() : 0;
  const turn: Turn = { run, step, phase, before: run.object, warned: run.warnings.length, started };
  const { match } = step.plugin;
  // The old object comes first, so that a create does not read each step's match.
  if (run.oldObject && !match?.operations && !match?.rules && onlyRemovesFinalizers(run.object, run.oldObject)) {
    return record({ outcome: "skipped", notes: ["the update only removes finalizers"] }, turn);
  }
  return after(step.exemptions.length > 0 ? exemptionFor(run, step) : undefined, attemptUnlessExempt, turn);
}

function attemptUnlessExempt(exemption: string | undefined, turn: Turn): Awaitable<Outcome> {
  if (exemption) return record({ outcome: "exempt", notes: [exemption] }, turn);
  return after(new Attempt(turn.run, turn.step, turn.phase).start(), retryIfDoubtful, turn);
}

/** A refusal that may rest on a lagging cache is tried once more, from the untouched object, on live reads. */
function retryIfDoubtful(attempt: Attempt, turn: Turn): Awaitable<Outcome> {
  const { run, step, phase } = turn;
  const isRefusal = attempt.denied || attempt.error !== undefined;
  const isDoubtful = isRefusal && run.reader.cached && attempt.lookups.count > 0 && !attempt.overran;
  return after(isDoubtful ? confirm(attempt, new Attempt(run, step, phase, LIVE)) : attempt, conclude, turn);
}

async function confirm(refusal: Attempt, retry: Attempt): Promise<Attempt> {
  await retry.start();
  // An outage must not turn a refusal into a failure, which the failure policy might let through.
  return retry.error !== undefined && !retry.denied ? refusal : retry;
}

function conclude(attempt: Attempt, turn: Turn): Outcome {
  return record(takeEffect(turn.run, turn.step, attempt), turn);
}

function record(effect: Effect, { run, step, phase, before, warned, started }: Turn): Outcome {
  const { outcome } = effect;
  if (run.tracesAll || (run.trace && outcome !== "passed" && outcome !== "skipped")) {
    const { error: _error, violations: _violations, ...told } = effect;
    const patch = run.tracesAll && outcome === "mutated" ? diff(before, run.object) : [];
    run.traceStep({ phase, actor: step.actor, ...told, warnings: run.warnings.slice(warned), patch });
  }
  if (run.observe && outcome !== "skipped") {
    const { error, violations = [] } = effect;
    const seconds = (performance.now() - started) / 1000;
    run.observe({ type: "hook", phase, request: run.request, actor: step.actor, outcome, seconds, error, violations });
  }
  return outcome;
}
