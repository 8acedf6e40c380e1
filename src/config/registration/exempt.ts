import type { Config } from "../schema.ts";

/** The namespaces that a cluster must be able to write to while Postern is down. Nothing in them is sent to it. */
export function exemptNamespacesOf({ service, exemptNamespaces = [] }: Config["registration"] = {}): string[] {
  return [...new Set(["kube-system", ...(service ? [service.namespace] : []), ...exemptNamespaces])];
}
