import type { Cluster } from "../cluster.ts";
import type { Controller } from "../controllers/controller.ts";
import type { Dependents } from "../controllers/dependents.ts";
import { seed } from "../seed.ts";
import { DaemonSets } from "./daemon-set.ts";
import { Deployments } from "./deployment.ts";
import { Jobs } from "./job.ts";
import { nodeObject, pretendLoadBalancers, pretendNode, pretendVolumes } from "./node.ts";
import { ReplicaSets } from "./replica-set.ts";
import { StatefulSets } from "./stateful-set.ts";

/** Adds the node to the cluster, and gives the controllers that put Pods on it. */
export async function startWorkloads(cluster: Cluster, dependents: Dependents): Promise<Controller<never>[]> {
  await seed(cluster, [nodeObject()], "kubelet");
  return [
    pretendNode(cluster),
    pretendVolumes(cluster),
    pretendLoadBalancers(cluster),
    new Deployments(cluster, dependents, "deployment-controller"),
    new ReplicaSets(cluster, dependents, "replicaset-controller"),
    new StatefulSets(cluster, dependents, "statefulset-controller"),
    new DaemonSets(cluster, dependents, "daemon-set-controller"),
    new Jobs(cluster, dependents, "job-controller"),
  ];
}
