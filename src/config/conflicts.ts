import type { PathStep } from "../kube/field-errors.ts";
import type { OptionFault } from "../options/check.ts";
import type { ClusterConfig, Config } from "./schema.ts";

// Valibot does not look under these keys.
const RESERVED_NAMES = ["constructor", "prototype", "__proto__"];

/** The faults that lie between sections of a postern.yaml whose keys are each in order. */
export function* conflictsIn(config: Config): Generator<OptionFault> {
  const { clusters, server, registration } = config;
  yield* conflictsOfCluster(config, []);
  if (clusters && Object.keys(clusters).length === 0) {
    yield { path: ["clusters"], problem: "name at least one cluster" };
  }
  for (const [name, cluster] of Object.entries(clusters ?? {})) {
    const path = ["clusters", name];
    if (RESERVED_NAMES.includes(name)) yield { path, problem: "this name is reserved: choose another" };
    else yield* conflictsOfCluster(cluster, path);
  }

  for (const key of ["callers", "reader"] as const) {
    if (clusters && config[key]) yield { path: [key], problem: "is never shared: give it under each cluster" };
  }
  const upkeep = [
    ...(server?.tls?.secret ? [["server", "tls", "secret"]] : []),
    ...(registration?.manage ? [["registration", "manage"]] : []),
  ];
  for (const path of upkeep) {
    if (clusters) yield { path, problem: "works for one cluster only, and so not beside clusters" };
    else if (!registration?.service && !registration?.url) {
      yield { path, problem: "needs registration.service or registration.url" };
    }
  }
}

function* conflictsOfCluster(
  { schemas, kubernetesVersion }: ClusterConfig,
  path: readonly PathStep[],
): Generator<OptionFault> {
  if (schemas && kubernetesVersion) {
    yield { path: [...path, "schemas"], problem: "a pack has its own version: drop this or kubernetesVersion" };
  }
}
