import { nearestVersion } from "../../../schemas/index.ts";
import type { AdmissionOptions } from "../../../src/admission.ts";
import { type Connection, sendJson } from "../../../src/cluster/connection.ts";
import type { Log } from "../../../src/config/log.ts";
import { messageOf } from "../../../src/kube/status.ts";

// One of many clusters is asked during its first call, which the API server gives ten seconds.
const TIMEOUT_MS = 3000;

/** Options that name no version get the shipped one that is nearest to the cluster's. */
export async function withClusterVersion(
  options: AdmissionOptions,
  connection: Connection | undefined,
  log: Log,
): Promise<AdmissionOptions> {
  if (!connection || options.schemas || options.kubernetesVersion) return options;
  try {
    const { gitVersion } = await sendJson<{ gitVersion: string }>(connection, {
      path: "/version",
      timeoutMs: TIMEOUT_MS,
    });
    const kubernetesVersion = nearestVersion(gitVersion);
    log("info", "took the cluster's version", { gitVersion, kubernetesVersion });
    return { ...options, kubernetesVersion };
  } catch (error) {
    // The API server may be waiting for this very webhook, so its silence must not stop the start.
    log("warn", "the cluster did not tell its version, so the newest is assumed", { error: messageOf(error) });
    return options;
  }
}
