import { type Awaitable, after } from "../kube/awaitable.ts";
import { apiVersionOf } from "../kube/objects.ts";
import { mistypedFields } from "../schema/decode/inspect.ts";
import type { Phase } from "./events.ts";
import { mutate, validate } from "./hooks/phases.ts";
import { type Pipeline, type Run, type RunOptions, type Settler, type Subjects, startRun } from "./hooks/run.ts";
import { checkMutation } from "./hooks/settle.ts";

/** One phase of policies and plugins, for an API server that does the other steps itself. */
export function review(pipeline: Pipeline, phase: Phase, subjects: Subjects, options: RunOptions): Awaitable<Run> {
  const started = performance.now();
  const run = startRun(pipeline, subjects, settlerFor(pipeline, subjects), options);
  return after((phase === "mutate" ? mutate : validate)(run, pipeline.webhook[phase]), () => {
    const { request, denial } = run;
    const seconds = (performance.now() - started) / 1000;
    options.observe?.({
      type: "decision",
      route: phase,
      request,
      allowed: !denial,
      deniedBy: denial?.deniedBy,
      seconds,
    });
    return run;
  });
}

/** Nothing is decoded or defaulted here: the cluster may know fields that the pack does not. */
function settlerFor({ environment }: Pipeline, { request: { kind } }: Subjects): Settler {
  return {
    isWebhook: true,
    settle(mutated, before) {
      const schema = environment.schemas.find(apiVersionOf(kind), kind.kind);
      // What the API server itself sent is right, whatever an older schema says.
      checkMutation(mutated, before, schema ? mistypedFields(schema.root, mutated, before) : []);
      return mutated;
    },
  };
}
