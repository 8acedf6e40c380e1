import type { Admission } from "../../src/admission.ts";
import { Refusal } from "../../src/api/errors.ts";
import { allocate } from "../../src/api/services/allocate.ts";
import { Allocations } from "../../src/api/services/allocations.ts";
import type { Answer } from "./compare.ts";

// A dry run on the server takes a node port from any range.
const allocations = new Allocations();
allocations.ports.isFree = () => true;

/** `admit()` does not know a cluster's IP range or families. `postern api` has the test server's, so it is asked first. */
export async function allocatorsRefusal(admission: Admission, request): Promise<Answer | undefined> {
  if (request.object?.kind !== "Service" || request.subResource) return undefined;
  const write = await admission.begin(request);
  if ("allowed" in write || !(await write.mutate()) || !write.prepare()) return undefined;
  try {
    allocate({ allocations, server: admission.loaded().server }, write.object, {
      sent: request.object,
      old: write.oldObject,
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { allowed: false, status: error.status };
  }
}
