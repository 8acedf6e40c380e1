import type { Io } from "../command.ts";
import type { Project } from "../project.ts";
import { readCredential } from "./reader.ts";

/**
 * What comes before /mutate and /validate in a cluster's URLs. It has the secret path even beside a token, as nothing
 * here can tell whether the API server has been given that.
 */
export function routePrefix(project: Project, cluster: string | undefined, env: Io["env"]): string {
  const [secret] = project.settings(cluster).callers?.secretPaths ?? [];
  return [
    cluster === undefined ? "" : `/clusters/${cluster}`,
    secret ? `/${encodeURIComponent(readCredential(project, secret, env))}` : "",
  ].join("");
}
