import { jobPod } from "../../kinds/workloads/children/pods.ts";
import type { Kinds } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import { conditionOf, hasCondition, setCondition } from "../registry/conditions.ts";
import { isActive, isReady, Owner } from "./owner.ts";

type Job = Kinds["batch/v1/Job"];

export class Jobs extends Owner<Job> {
  protected readonly kind = "Job";
  protected readonly resource = "jobs.batch";

  override async reconcile(job: Job): Promise<void> {
    const isOurs = (job.spec.managedBy ?? "kubernetes.io/job-controller") === "kubernetes.io/job-controller";
    if (isOurs && !hasFinished(job)) await super.reconcile(job);
  }

  protected async advance(job: Job): Promise<void> {
    if (job.spec.suspend || hasFinished(job)) return;
    const pods = this.childrenOf(job);
    const room = (job.spec.parallelism ?? 1) - pods.filter(isActive).length;
    for (let index = pods.length; index < Math.min(pods.length + room, completionsOf(job)); index++) {
      const pod = jobPod(job, index);
      // The last finalizer holds a Pod until it has been counted, which here is at once.
      pod.metadata.finalizers?.pop();
      await this.createPod(pod, index);
    }
  }

  protected statusOf(job: Job): object {
    const now = this.cluster.server.now();
    const { suspend, completionMode } = job.spec;
    const pods = this.childrenOf(job);
    const succeeded = Math.max(
      job.status?.succeeded ?? 0,
      pods.filter(({ status }) => status?.phase === "Succeeded").length,
    );
    const active = pods.filter(isActive).length;
    const isComplete = !suspend && active === 0 && succeeded >= completionsOf(job);
    const next = { status: { conditions: job.status?.conditions } };
    const set = (type: string, status: string, reason: string): void =>
      setCondition(next, { type, status, reason }, now);

    if (suspend) set("Suspended", "True", "JobSuspended");
    else if (conditionOf(job, "Suspended")) set("Suspended", "False", "JobResumed");
    for (const type of isComplete ? ["SuccessCriteriaMet", "Complete"] : []) set(type, "True", "CompletionsReached");
    return {
      ...next.status,
      active,
      succeeded,
      ready: pods.filter(isReady).length,
      terminating: 0,
      completedIndexes: completionMode === "Indexed" && succeeded > 0 ? indexesBelow(succeeded) : undefined,
      startTime: job.status?.startTime ?? (suspend ? undefined : timestampOf(now)),
      completionTime: isComplete ? timestampOf(now) : undefined,
    };
  }
}

/** A Job without a count is done when its one round of Pods is. */
function completionsOf({ spec }: Job): number {
  return spec.completions ?? Math.max(1, spec.parallelism ?? 1);
}

function hasFinished(job: Job): boolean {
  return hasCondition(job, "Complete") || hasCondition(job, "Failed");
}

function indexesBelow(count: number): string {
  return count === 1 ? "0" : `0${count === 2 ? "," : "-"}${count - 1}`;
}
