import { apiVersionOf } from "../kube/objects.ts";
import { mistypedFields } from "../schema/decode/inspect.ts";
import { decisionEvent, type Phase } from "./events.ts";
import { mutate, validate } from "./hooks/phases.ts";
import { Run, type RunOptions, type Settler, type Subjects } from "./hooks/run.ts";
import { checkMutation } from "./hooks/settle.ts";
import type { Pipeline } from "./pipeline.ts";
import { type AdmitResult, resultOf } from "./result.ts";

/** One phase of policies and plugins, for an API server that does the other steps itself. It assumes no Namespace. */
export async function review(
  pipeline: Pipeline,
  phase: Phase,
  subjects: Subjects,
  options: RunOptions,
): Promise<AdmitResult> {
  const run = new Run(pipeline, subjects, settlerFor(pipeline, subjects), options);
  await (phase === "mutate" ? mutate : validate)(run, pipeline.webhook[phase]);
  options.observe?.(decisionEvent(phase, run.request, run.denial?.deniedBy, run.started));
  return resultOf(run, subjects.object);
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
