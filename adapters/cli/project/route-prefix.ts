import type { Io } from "../command.ts";
import type { Project } from "../project.ts";
import { readSecret } from "./reader.ts";

/** What comes before /mutate and /validate in a cluster's URLs. It holds a secret only if nothing else would do. */
export function routePrefix(project: Project, cluster: string | undefined, env: Io["env"]): string {
  const { tokens = [], clientNames = [], secretPaths: [secret] = [] } = project.settings(cluster).callers ?? {};
  const needsSecret = secret && tokens.length + clientNames.length === 0;
  return [
    cluster === undefined ? "" : `/clusters/${cluster}`,
    needsSecret ? `/${encodeURIComponent(readSecret(project, secret, env))}` : "",
  ].join("");
}
