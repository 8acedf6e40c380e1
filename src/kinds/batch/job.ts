import type { JobSpec } from "../../../schemas/types/batch-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { defineKind } from "../define-kind.ts";
import { defaultTemplate } from "../pod/defaults.ts";
import { checkSelectsTemplate, prepareTemplate } from "../workloads/controller.ts";
import { defaultFailurePolicy, dropIndexRules } from "./failure-policy.ts";
import { checkGeneratedSelector, generateSelector, inheritLabels } from "./job-selector.ts";
import { checkJobSpec } from "./job-spec.ts";
import { jobStatus } from "./job-status.ts";
import { checkTemplateUpdate } from "./template-update.ts";
import { warnOfJob, warnOfOrphans } from "./warnings.ts";

const IMMUTABLE_FIELDS = [
  "selector",
  "completionMode",
  "podFailurePolicy",
  "backoffLimitPerIndex",
  "managedBy",
  "successPolicy",
] as const;

const GATED_FIELDS: readonly GatedFields<JobSpec>[] = [
  { gate: "JobBackoffLimitPerIndex", fields: ["backoffLimitPerIndex", "maxFailedIndexes"] },
  { gate: "JobPodReplacementPolicy", fields: ["podReplacementPolicy"] },
  { gate: "JobSuccessPolicy", fields: ["successPolicy"] },
  { gate: "WorkloadWithJob", fields: ["scheduling"] },
];

export const job = defineKind<Kinds["batch/v1/Job"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: {},
  subresources: { status: jobStatus },
  generation: ({ spec }) => spec,
  warnings: warnOfJob,
  checkDeletion: warnOfOrphans,

  defaults(job, server) {
    const { spec } = job;
    if (spec.parallelism === undefined) spec.completions ??= 1;
    spec.parallelism ??= 1;
    spec.backoffLimit ??= spec.backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1;
    spec.manualSelector ??= false;
    spec.completionMode ??= "NonIndexed";
    spec.suspend ??= false;
    if (server.gates.JobPodReplacementPolicy) {
      spec.podReplacementPolicy ??= spec.podFailurePolicy ? "Failed" : "TerminatingOrFailed";
    }
    defaultFailurePolicy(spec);
    defaultTemplate(spec.template, server);
    inheritLabels(job);
  },

  prepare(job, write) {
    const { old, server } = write;
    if (!old && !job.spec.manualSelector) generateSelector(job, write);
    if (!old && !server.gates.JobManagedBy) delete job.spec.managedBy;
    if (!old && !server.gates.JobBackoffLimitPerIndex) dropIndexRules(job.spec);
    dropDisabled(GATED_FIELDS, job.spec, old?.spec, server.gates);
    prepareTemplate(job, write);
  },

  check(job, errors, { old, server }) {
    const { metadata, spec } = job;
    if (!spec.manualSelector) checkGeneratedSelector(job, old, errors);
    errors.at("spec", spec, () => {
      checkJobSpec(spec, old?.spec, errors, server);
      if (!spec.selector) errors.required("selector");
      checkSelectsTemplate(spec, errors);
    });

    const completions = spec.completionMode === "Indexed" ? (spec.completions ?? 0) : 0;
    const fault = completions > 0 && dnsLabelFault(`${metadata.name ?? ""}-${completions - 1}`);
    if (fault) errors.invalid("metadata.name", metadata.name, `each Pod's hostname will be <name>-<index>: ${fault}`);
  },

  checkUpdate({ spec }, old, errors, { server }) {
    for (const field of IMMUTABLE_FIELDS) checkImmutable(`spec.${field}`, spec[field], old.spec[field], errors);
    checkCompletions(spec, old.spec, errors);
    checkTemplateUpdate(spec.template, old, server.gates, errors);
  },
});

function checkCompletions(
  { completionMode, completions, parallelism }: JobSpec,
  old: JobSpec,
  errors: FieldErrors,
): void {
  if (completionMode !== "Indexed") checkImmutable("spec.completions", completions, old.completions, errors);
  else if (completions !== undefined && completions !== old.completions && completions !== parallelism) {
    errors.invalid("spec.completions", completions, "it can only change together with parallelism, to the same value");
  }
}
