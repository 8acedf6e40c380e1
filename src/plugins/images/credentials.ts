import { toBase64 } from "@exodus/bytes/base64.js";
import { isObject, type JsonObject } from "../../kube/json.ts";
import { PlainFailure } from "../../pipeline/hooks/secrets.ts";
import type { Cluster } from "../../pipeline/plugin.ts";
import { bytesOf } from "./evidence.ts";
import { canonicalHost } from "./names.ts";

/** By registry: `user:password`, in base64. */
export type Logins = ReadonlyMap<string, string>;

/** Reads the `auths` of a Docker config. Credential helpers are programs, and are never run. */
export function loginsIn(dockerConfig: string): Logins {
  const auths = authsIn(dockerConfig);
  const logins = new Map<string, string>();
  for (const [address, entry] of Object.entries(auths)) {
    const login = isObject(entry) && loginOf(entry);
    // `docker login` writes Docker Hub as https://index.docker.io/v1/.
    const [host = ""] = address.replace(/^https?:\/\//, "").split("/");
    if (login) logins.set(canonicalHost(host), login);
  }
  return logins;
}

/** From a Secret of the type `kubernetes.io/dockerconfigjson`. */
export async function loginsInSecret(cluster: Cluster, namespace: string, name: string): Promise<Logins> {
  const secret = await cluster.get("v1/Secret", name, namespace, { isNeverQuoted: true });
  const config = secret?.data?.[".dockerconfigjson"];
  if (!config) throw new PlainFailure(`there is no Secret ${namespace}/${name} with a .dockerconfigjson`);
  return loginsIn(new TextDecoder().decode(bytesOf(config)));
}

function authsIn(dockerConfig: string): JsonObject {
  try {
    const { auths } = JSON.parse(dockerConfig);
    if (isObject(auths)) return auths;
  } catch {
    // The parser's error would quote a password.
  }
  throw new PlainFailure("expected a Docker config: JSON with the key auths");
}

function loginOf({ auth, username, password }: JsonObject): string | undefined {
  if (typeof auth === "string" && /^[A-Za-z\d+/]+=*$/.test(auth)) return auth;
  if (typeof username !== "string" || typeof password !== "string") return undefined;
  return toBase64(new TextEncoder().encode(`${username}:${password}`));
}
