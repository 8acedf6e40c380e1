import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import * as v from "valibot";
import { parseAnswer } from "../../src/cluster/connection.ts";
import { messageOf } from "../../src/kube/status.ts";
import type { ExecEntry } from "./kubeconfig.ts";

const ExecCredential = v.object({
  status: v.object({
    token: v.nullish(v.string(), ""),
    clientCertificateData: v.nullish(v.string(), ""),
    clientKeyData: v.nullish(v.string(), ""),
    expirationTimestamp: v.nullish(v.string(), ""),
  }),
});

type Credentials = v.InferOutput<typeof ExecCredential>["status"];

export type Environment = { readonly [name: string]: string | undefined };

// Long enough for a login in a browser.
const TIME_LIMIT_MS = 180_000;
// A burst of refusals needs one renewal, not one each.
const RENEWAL_GAP_MS = 1000;

/** Runs a kubeconfig's exec plugin when its last credentials have expired or were refused. `cluster` is told to it. */
export function execCredentials(exec: ExecEntry, cluster: object, env: Environment) {
  let current: Credentials | undefined;
  let pending: Promise<Credentials> | undefined;
  let renewedAt = -Infinity;

  return async (renew: boolean): Promise<Credentials> => {
    if (renew && Date.now() - renewedAt > RENEWAL_GAP_MS) {
      renewedAt = Date.now();
      current = undefined;
    }
    if (current && !(Date.parse(current.expirationTimestamp) <= Date.now())) return current;
    pending ??= run(exec, cluster, env).finally(() => (pending = undefined));
    return (current = await pending);
  };
}

async function run(exec: ExecEntry, cluster: object, env: Environment): Promise<Credentials> {
  const interactive = exec.interactiveMode !== "Never" && process.stdin.isTTY === true;
  const spec = { interactive, ...(exec.provideClusterInfo && { cluster }) };
  try {
    const child = spawn(exec.command, exec.args, {
      env: {
        ...env,
        ...Object.fromEntries(exec.env.map(({ name, value }) => [name, value])),
        KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: exec.apiVersion, kind: "ExecCredential", spec }),
      },
      // Plugins prompt, and explain their failures, on standard error.
      stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"],
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    const [[code, signal], output] = await Promise.all([once(child, "close"), text(child.stdout)]);
    if (code !== 0) throw new Error(`it exited with ${code ?? signal}`);
    const result = v.safeParse(ExecCredential, parseAnswer(output));
    const status = result.success ? result.output.status : undefined;
    if (status?.token || (status?.clientCertificateData && status.clientKeyData)) return status;
    throw new Error("it printed no ExecCredential with a token, or with a certificate and key");
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const cause = missing ? `it is not installed. ${exec.installHint}`.trim() : messageOf(error);
    throw new Error(`the credential plugin "${exec.command}" failed: ${cause}`);
  }
}
