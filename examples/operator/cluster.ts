import { join } from "node:path";
import { readResources, startCluster } from "postern/testing/node";
import { webhook } from "./webhook.ts";

/** A cluster with deploy/ installed: a new one in memory, or the real one that `TEST_KUBECONFIG` names. */
export async function openCluster(): Promise<{ kubeconfig: string; close(): Promise<void> }> {
  const kubeconfig = process.env.TEST_KUBECONFIG;
  if (kubeconfig) return { kubeconfig, close: async () => {} };
  const resources = readResources(join(import.meta.dirname, "deploy"));
  return startCluster({ resources, services: { "sites/operator": webhook } });
}
