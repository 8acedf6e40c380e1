import type { Admission, AdmissionOptions } from "../../../src/admission.ts";
import type { Log } from "../../../src/config/log.ts";
import { rethrowWithPlace } from "../project.ts";
import { rolloutOf } from "./config-file.ts";

type Reloaded = Pick<AdmissionOptions, "resources" | "modes" | "exemptions">;

/** Replaces the resources, modes and exemptions, and names in the log each policy that is no longer in force. */
export async function updateAloud(
  admission: Admission,
  { resources = [], ...rest }: Reloaded,
  log: Log,
): Promise<void> {
  const before = namesInForce(admission);
  await admission.update(resources, rolloutOf(rest)).catch(rethrowWithPlace);
  const after = namesInForce(admission);
  for (const policy of before) if (!after.has(policy)) log("warn", `lifted the policy "${policy}"`, { policy });
}

function namesInForce(admission: Admission): Set<string> {
  const { webhook } = admission.loaded();
  return new Set([...webhook.mutate.steps, ...webhook.validate.steps].map(({ plugin }) => plugin.name));
}
