import { resolve } from "node:path";
import type { ContextConnection } from "../node/connect.ts";
import type { Io } from "./command.ts";

export const CONNECTION_OPTIONS = {
  kubeconfig: { value: "FILE", help: "The kubeconfig, if not the one that kubectl uses" },
  context: { value: "NAME", help: "Its context, if not the current one" },
} as const;

export interface ConnectionFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
}

export async function connectBy(
  { kubeconfig, context }: ConnectionFlags,
  { cwd, env }: Io,
): Promise<ContextConnection> {
  const { connect } = await import("../node/connect.ts");
  return connect({ kubeconfig: kubeconfig && resolve(cwd, kubeconfig), context, env });
}
