import type { CronJobSpec, JobSpec } from "../../../schemas/types/batch-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkEnum, checkName, checkNonNegative, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus } from "../define-status.ts";
import { defaultTemplate } from "../pod/defaults.ts";
import { dropDisabledFields } from "../pod/disabled-fields.ts";
import { defaultFailurePolicy } from "./failure-policy.ts";
import { checkJobSpec } from "./job-spec.ts";
import { cronZoneFault, scheduleFault } from "./schedule.ts";
import { warnOfCronJob } from "./warnings.ts";

/** Each Job's name adds 11 characters, and must fit a label's value. */
const MAX_NAME = 52;

export const cronJob = defineKind<Kinds["batch/v1/CronJob"]>({
  name: dnsSubdomainFault,
  status: {},
  generation: ({ spec }) => spec,
  subresources: { status: defineStatus({ allowsBareFinalizers: true }) },
  warnings: warnOfCronJob,

  defaults({ spec }, server) {
    spec.concurrencyPolicy ??= "Allow";
    spec.suspend ??= false;
    spec.successfulJobsHistoryLimit ??= 3;
    spec.failedJobsHistoryLimit ??= 1;
    const job = spec.jobTemplate.spec;
    if (job && server.gates.defaultsCronJobFailurePolicy) defaultFailurePolicy(job);
    defaultTemplate(job?.template, server);
  },

  prepare({ spec }, { old, server }) {
    const [job, oldJob] = [spec.jobTemplate.spec, old?.spec.jobTemplate.spec];
    if (!server.gates.WorkloadWithJob && !oldJob?.scheduling) delete job?.scheduling;
    dropDisabledFields(job?.template.spec, oldJob?.template.spec, server);
  },

  check({ metadata: { name = "" }, spec }, errors, { old, server }) {
    if (!old && name.length > MAX_NAME) {
      errors.invalid(
        "metadata.name",
        name,
        `expected at most ${MAX_NAME} characters, to leave room in its Jobs' names`,
      );
    }
    errors.at("spec", spec, () => {
      checkTiming(spec, old?.spec, errors);
      checkEnum("concurrencyPolicy", spec.concurrencyPolicy, ["Allow", "Forbid", "Replace"], errors);
      checkNonNegative("successfulJobsHistoryLimit", spec.successfulJobsHistoryLimit, errors);
      checkNonNegative("failedJobsHistoryLimit", spec.failedJobsHistoryLimit, errors);
      errors.at("jobTemplate.spec", spec.jobTemplate.spec, (job) => {
        checkJobSpec(job, old?.spec.jobTemplate.spec, errors, server);
        checkHasNoSelector(job, errors);
      });
    });
  },
});

function checkTiming(spec: CronJobSpec, old: CronJobSpec | undefined, errors: FieldErrors): void {
  const { schedule, timeZone } = spec;
  checkRequiredName("schedule", schedule, scheduleFault, errors);
  // A schedule that already names its zone may go on doing so.
  if (schedule.includes("TZ") && (timeZone !== undefined || !old?.schedule.includes("TZ"))) {
    errors.invalid("schedule", schedule, "name the zone in timeZone, not with TZ or CRON_TZ in the schedule");
  }
  if (timeZone !== undefined && timeZone !== old?.timeZone) checkName("timeZone", timeZone, cronZoneFault, errors);
  checkNonNegative("startingDeadlineSeconds", spec.startingDeadlineSeconds, errors);
}

function checkHasNoSelector({ selector, manualSelector }: JobSpec, errors: FieldErrors): void {
  if (selector) errors.invalid("selector", undefined, "remove it: each Job gets a selector of its own");
  if (manualSelector) errors.notSupported("manualSelector", manualSelector, [false]);
}
