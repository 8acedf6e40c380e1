import { cronJob } from "../batch/cron-job.ts";
import { job } from "../batch/job.ts";
import { pod } from "../pod/pod.ts";
import { controllerRevision } from "../workloads/controller-revision.ts";
import { daemonSet } from "../workloads/daemon-set.ts";
import { deployment } from "../workloads/deployment.ts";
import { replicaSet } from "../workloads/replica-set.ts";
import { statefulSet } from "../workloads/stateful-set.ts";
import type { Table } from "./table.ts";

/** Pods, and the groups whose kinds make them. */
export const KINDS: Table = {
  "v1/Pod": pod,
  "apps/v1/ControllerRevision": controllerRevision,
  "apps/v1/DaemonSet": daemonSet,
  "apps/v1/Deployment": deployment,
  "apps/v1/ReplicaSet": replicaSet,
  "apps/v1/StatefulSet": statefulSet,
  "batch/v1/CronJob": cronJob,
  "batch/v1/Job": job,
};
