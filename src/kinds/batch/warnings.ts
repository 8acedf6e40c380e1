import type { JobSpec } from "../../../schemas/types/batch-v1.ts";
import type { Kinds, ObjectHeader } from "../../kube/objects.ts";
import type { Advice } from "../advice/advice.ts";
import { hasNewSpec, warnOfHostname, warnOfTemplate } from "../pod/warnings/pods.ts";
import type { Write } from "../strategy.ts";

const MANY_COMPLETIONS = 100_000;
const MANY_PODS = 10_000;

export function warnOfJob(job: Kinds["batch/v1/Job"], advice: Advice, write: Write<ObjectHeader>): void {
  if (!write.old) warnOfHostname(job, advice);
  if (hasNewSpec(job, write)) advice.at("spec", job.spec, (spec) => warnOfJobSpec(spec, advice, write));
}

export function warnOfCronJob(cronJob: Kinds["batch/v1/CronJob"], advice: Advice, write: Write<ObjectHeader>): void {
  const { jobTemplate, schedule } = cronJob.spec;
  if (!write.old) warnOfHostname(cronJob, advice);
  if (hasNewSpec(cronJob, write)) {
    advice.at("spec.jobTemplate.spec", jobTemplate.spec, (spec) => warnOfJobSpec(spec, advice, write));
  }
  // Only an old CronJob can have this. The doubled step is the server's.
  if (schedule.includes("TZ")) advice.warn("spec.spec.schedule", "move its TZ or CRON_TZ to spec.timeZone");
}

/** Unlike the other workloads, a Job leaves its Pods behind unless it is told what to do with them. */
export function warnOfOrphans(_: unknown, write: Write<unknown>): undefined {
  const { propagationPolicy, orphanDependents } = write.request.options ?? {};
  if ((propagationPolicy ?? orphanDependents ?? undefined) !== undefined) return;
  write.warn("it is not set, so the Job's Pods stay: Background deletes them too", "propagationPolicy");
}

function warnOfJobSpec(spec: JobSpec, advice: Advice, { server }: Write<unknown>): void {
  const { completionMode, completions = 0, parallelism = 0, template } = spec;
  if (completionMode === "Indexed" && completions > MANY_COMPLETIONS && parallelism > MANY_PODS) {
    advice.warn("", "with so many indexes running at once, completedIndexes may outgrow the status if many fail");
  }
  warnOfTemplate("template", template, advice, server.gates);
}
