import type { Admission } from "../../../src/admission.ts";
import type { Log } from "../../../src/config/log.ts";
import { rethrowWithPlace } from "../project.ts";

/** Replaces the resources, and names in the log each policy that is no longer in force. */
export async function updateAloud(admission: Admission, resources: readonly object[], log: Log): Promise<void> {
  const before = namesInForce(admission);
  await admission.update(resources).catch(rethrowWithPlace);
  const after = namesInForce(admission);
  for (const policy of before) if (!after.has(policy)) log("warn", `lifted the policy "${policy}"`, { policy });
}

function namesInForce(admission: Admission): Set<string> {
  const { webhook } = admission.loaded();
  return new Set([...webhook.mutate.steps, ...webhook.validate.steps].map(({ plugin }) => plugin.name));
}
