import { getKey } from "../../../kube/json.ts";
import { type Kinds, kindNameOf, type ObjectHeader } from "../../../kube/objects.ts";
import { jobOf, replicaSetOf, withSelector } from "./owned.ts";
import { daemonPod, jobPod, replicaPod, statefulPod } from "./pods.ts";

/** A kind whose objects end in Pods. */
export interface Workload<T = ObjectHeader> {
  /** The ServiceAccount in kube-system that creates the Pods. */
  readonly controller: string;
  /** The path of the pod template. */
  readonly template: string;
  /** The first Pod that would be sent for a stored object, through its ReplicaSet or Job if it has one. */
  firstPod(stored: T, now: Date): Kinds["v1/Pod"];
}

const template = "spec.template";

const WORKLOADS: { readonly [Name in keyof Kinds]?: Workload<Kinds[Name]> } = {
  "v1/ReplicationController": { controller: "replication-controller", template, firstPod: replicaPod },
  "apps/v1/ReplicaSet": { controller: "replicaset-controller", template, firstPod: replicaPod },
  "apps/v1/Deployment": {
    controller: "replicaset-controller",
    template,
    firstPod(deployment) {
      const set = replicaSetOf(deployment);
      // The ReplicaSet is never stored, so it borrows a uid.
      return replicaPod({ ...set, metadata: { ...set.metadata, uid: deployment.metadata.uid } });
    },
  },
  "apps/v1/StatefulSet": {
    controller: "statefulset-controller",
    template,
    firstPod: (set) => statefulPod(set, set.spec.ordinals?.start ?? 0),
  },
  "apps/v1/DaemonSet": { controller: "daemon-set-controller", template, firstPod: (set) => daemonPod(set, "node") },
  "batch/v1/Job": { controller: "job-controller", template, firstPod: (job) => jobPod(job, 0) },
  "batch/v1/CronJob": {
    controller: "job-controller",
    template: "spec.jobTemplate.spec.template",
    firstPod: (cronJob, now) => jobPod(withSelector(jobOf(cronJob, now), cronJob.metadata.uid), 0),
  },
};

export function workloadOf(object: Pick<ObjectHeader, "apiVersion" | "kind">): Workload | undefined {
  return getKey(WORKLOADS as Record<string, Workload>, kindNameOf(object));
}
