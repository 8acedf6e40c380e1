import type { Stage } from "../protocol.ts";
import { atMost, type Child, element } from "./dom.ts";
import { section } from "./section.ts";

type Step = Stage["steps"][number];

const BY_GRAVITY = ["denied", "failed", "mutated", "warned", "audited", "ignored", "passed"];
const MOST_STEPS = 200;

/** The stages on a rail, each with its steps. */
export function pipelineView(stages: readonly Stage[]): HTMLElement {
  const last = stages.findLastIndex(({ steps }) => steps.length > 0);
  const isCutShort = ["denied", "failed"].includes(stateOf(stages[last]?.steps ?? []));
  const rows = stages.map(({ name, steps }, index) => {
    const idle = isCutShort && index > last ? "not reached" : "nothing to run";
    const drawn = steps.length > 0 ? stepRows(steps) : [element("p", "step skipped", idle)];
    return element("li", stateOf(steps), element("h4", "", name), element("div", "", ...drawn));
  });
  return element("ol", "pipeline", ...rows);
}

/** Most of the server's own plugins have nothing to do with a given object, and would bury the steps that do. */
function stepRows(steps: readonly Step[]): Child[] {
  const isIdle = ({ actor, outcome }: Step): boolean =>
    actor.type === "in-tree" && ["passed", "skipped"].includes(outcome);
  const row = (step: Step): HTMLElement =>
    stepRow(step, steps.find(({ actor }) => actor.name === step.actor.name) !== step);
  const idle = steps.filter(isIdle);
  return [
    ...atMost(
      MOST_STEPS,
      steps.filter((step) => !isIdle(step)),
      row,
    ),
    idle.length > 0 && section(`Built-in steps that did nothing: ${idle.length}`, false, ...idle.map(row)),
  ];
}

function stepRow({ actor, outcome, notes }: Step, isRepeat: boolean): HTMLElement {
  const name = element("span", "", actor.name, isRepeat && ", again");
  const why = notes.length > 0 && element("small", "", notes.join("; "));
  return element("p", `step ${outcome}`, name, element("em", "", outcome), why);
}

function stateOf(steps: readonly Step[]): string {
  return BY_GRAVITY.find((state) => steps.some(({ outcome }) => outcome === state)) ?? "skipped";
}
