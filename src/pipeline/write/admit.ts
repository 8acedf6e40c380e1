import { decisionEvent } from "../events.ts";
import type { RunOptions } from "../hooks/run.ts";
import type { Pipeline } from "../pipeline.ts";
import { type AdmitResult, refusedOutright, serverDenial } from "../result.ts";
import { type AdmitRequest, malformed } from "./admit-request.ts";
import { withoutDates } from "./dates.ts";
import { completeStored } from "./identity.ts";
import { beginWrite, PendingWrite } from "./pending-write.ts";
import type { Reading } from "./receive.ts";

export type AdmitOptions = RunOptions & Pick<Reading, "spelling">;

/** Every step of a write, standing in for an API server that stores nothing. */
export async function admit(pipeline: Pipeline, input: AdmitRequest, options: AdmitOptions): Promise<AdmitResult> {
  const started = performance.now();
  const fault = malformed(input);
  const isFromText = options.spelling !== undefined;
  const write = fault
    ? refusedOutright(serverDenial("request", fault), options)
    : await beginWrite(pipeline, isFromText ? input : withoutDates(input), options);
  if (!(write instanceof PendingWrite)) {
    options.observe?.(decisionEvent("admit", undefined, write.deniedBy, started));
    return write;
  }

  if (write.oldObject) completeStored(write.oldObject.metadata, write.object?.metadata, pipeline.server);
  if ((await write.mutate()) && write.prepare() && write.check()) await write.validate();
  options.observe?.(decisionEvent("admit", write.request, write.denial?.deniedBy, started));
  return write.result();
}
