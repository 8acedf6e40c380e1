import { resolve } from "node:path";
import type { Connection } from "../../src/cluster/connection.ts";
import type { Io } from "./command.ts";
import type { Project } from "./project.ts";

export const CONNECTION_OPTIONS = {
  kubeconfig: { value: "FILE", help: "The kubeconfig, if not the one that kubectl uses" },
  context: { value: "NAME", help: "Its context, if not the current one" },
} as const;

interface ConnectionFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly cluster?: string;
  /** The shared `reader` will do, though it may not write. */
  readonly onlyReads?: boolean;
}

/** The cluster that the flags name, the `reader` of a `--cluster`, or else the one that kubectl would use. */
export async function connectBy(
  { kubeconfig, context, cluster, onlyReads }: ConnectionFlags,
  project: Project,
  { cwd, env }: Io,
): Promise<Connection & { readonly namespace?: string }> {
  const reader = (cluster || onlyReads) && !kubeconfig && !context ? project.settings(cluster).reader : undefined;
  if (reader && !reader.inCluster) return (await import("./project/reader.ts")).connectReader(project, reader, env);
  const { connect } = await import("../node/connect.ts");
  return connect({ kubeconfig: kubeconfig && resolve(cwd, kubeconfig), context, env });
}
