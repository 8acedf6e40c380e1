import { type Awaitable, after, inTurn } from "../../kube/awaitable.ts";
import type { Chain, Step } from "./chain.ts";
import { type Run, traceStep } from "./run.ts";
import { runStep } from "./step.ts";

/** Runs the mutators in order. If a policy or plugin changed the object, those that ask for it run once more. */
export function mutate(run: Run, chain: Chain): Awaitable<void> {
  const ran = new Set<Step>();
  // Those that ran before the latest change, and so have not seen it.
  let outdated: Set<Step> | undefined;

  const pass = (steps: readonly Step[]): Awaitable<void> =>
    inTurn(steps, (step) => {
      if (run.denial || isTracedAsSkipped(run, chain, step)) return;
      return after(runStep(run, step, "mutate"), (outcome) => {
        if (outcome === "mutated" && (outdated || step.actor.type !== "in-tree")) {
          outdated ??= new Set();
          for (const earlier of ran) if (earlier !== step) outdated.add(earlier);
        }
        if (outcome !== "skipped" && outcome !== "exempt" && asksAgain(step)) ran.add(step);
      });
    });

  return after(pass(stepsFor(run, chain)), () => {
    if (!outdated) return;
    run.isReinvocation = true;
    run.noticesEveryChange ||= [...ran].some(({ plugin }) => plugin.reinvocationPolicy === "IfNeeded");
    const isDue = (step: Step): boolean => step.plugin.reinvocationPolicy !== "IfNeeded" || !!outdated?.has(step);
    return inTurn([...ran], (step) => isDue(step) && pass([step]));
  });
}

/** Runs the validators in order, up to the first denial. */
export function validate(run: Run, chain: Chain): Awaitable<void> {
  return inTurn(stepsFor(run, chain), (step) => {
    // The API server evaluates all of its policies, so their warnings and audit annotations survive a denial.
    const isOver = run.denial && !(run.denial.deniedBy.type === "policy" && step.actor.type === "policy");
    return isOver || isTracedAsSkipped(run, chain, step) || runStep(run, step, "validate");
  });
}

function asksAgain({ actor, plugin }: Step): boolean {
  return actor.type === "in-tree" || (plugin.reinvocationPolicy ?? "Never") !== "Never";
}

function stepsFor(run: Run, chain: Chain): readonly Step[] {
  return run.trace ? chain.steps : chain.stepsFor(run.request);
}

function isTracedAsSkipped(run: Run, chain: Chain, step: Step): boolean {
  const reason = run.trace && chain.mismatch(step, run.request);
  if (reason) traceStep(run, { phase: chain.phase, actor: step.actor, outcome: "skipped", notes: [reason] });
  return Boolean(reason);
}
