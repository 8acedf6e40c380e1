import { type Awaitable, isPromise } from "../../kube/awaitable.ts";
import type { Outcome } from "../events.ts";
import type { Chain, Step } from "./chain.ts";
import type { Run } from "./run.ts";
import { runStep } from "./step.ts";

/** Runs the mutators in order. If a change prompts it, those that ask for it run once more. */
export async function mutate(run: Run, chain: Chain): Promise<void> {
  const askingAgain: Step[] = [];
  // Those that ran before the latest change, and so have not seen it.
  let outdated: Set<Step> | undefined;
  const noteChange = (changer: Step): void => {
    outdated ??= new Set();
    for (const step of askingAgain) if (step !== changer) outdated.add(step);
  };

  for (const step of stepsFor(run, chain)) {
    const turn = takeTurn(run, chain, step);
    const outcome = isPromise(turn) ? await turn : turn;
    if (run.denial) return;
    if (outcome === "mutated" && (outdated || step.traits.promptsReinvocation)) noteChange(step);
    const hasRun = outcome !== "skipped" && outcome !== "exempt";
    if (hasRun && (step.plugin.reinvocationPolicy ?? "Never") !== "Never") askingAgain.push(step);
  }
  if (!outdated) return;

  run.isReinvocation = true;
  run.noticesEveryChange ||= askingAgain.some(({ plugin }) => plugin.reinvocationPolicy === "IfNeeded");
  for (const step of askingAgain) {
    if (step.plugin.reinvocationPolicy === "IfNeeded" && !outdated.has(step)) continue;
    if ((await takeTurn(run, chain, step)) === "mutated") noteChange(step);
    if (run.denial) return;
  }
}

/** Runs the validators in order, up to the denial that ends the chain. */
export async function validate(run: Run, chain: Chain): Promise<void> {
  for (const step of stepsFor(run, chain)) {
    if (run.denial && step.traits.endsChain) return;
    const turn = takeTurn(run, chain, step);
    if (isPromise(turn)) await turn;
    if (run.denial && step.traits.endsChain) return;
  }
}

/** A trace also says why the others were left out. */
function stepsFor(run: Run, chain: Chain): readonly Step[] {
  return run.tracesAll ? chain.steps : chain.stepsFor(run.request);
}

function takeTurn(run: Run, chain: Chain, step: Step): Awaitable<Outcome> {
  const { phase } = chain;
  const mismatch = run.tracesAll && chain.mismatch(step, run.request);
  if (mismatch) {
    run.traceStep({ phase, actor: step.actor, outcome: "skipped", notes: [mismatch] });
    return "skipped";
  }
  const pause = run.pause();
  return pause ? pause.then(() => runStep(run, step, phase)) : runStep(run, step, phase);
}
