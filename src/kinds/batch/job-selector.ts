// Unless it has manualSelector, a Job selects its Pods by labels that hold its own uid and name.

import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy, equal } from "../../kube/json.ts";
import { labelValueFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { compileSelector } from "../../kube/selector.ts";
import { checkLabelSelector } from "../checks/labels.ts";
import { fails } from "../checks/values.ts";
import type { Write } from "../strategy.ts";

type Job = Kinds["batch/v1/Job"];

const UID_LABEL = "batch.kubernetes.io/controller-uid";
const NAME_LABEL = "batch.kubernetes.io/job-name";

/** A Job without labels takes its template's. */
export function inheritLabels({ metadata, spec }: Job): void {
  const labels = spec.template.metadata?.labels;
  if (labels && !metadata.labels) metadata.labels = copy(labels);
}

export function generateSelector(job: Job, write: Pick<Write<Job>, "sent" | "isRewritten">): void {
  const { metadata, spec } = job;
  const generated = generatedLabels(job, true);
  // If neither had labels, the server copies them only after its checks: a name too long for one is no fault here.
  const inherits = metadata.labels ? sharesLabels(job, write) : !labelValueFault(metadata.name ?? "");
  const template = (spec.template.metadata ??= {});
  template.labels = { ...generated, ...template.labels };
  ((spec.selector ??= {}).matchLabels ??= {})[UID_LABEL] ??= generated[UID_LABEL] as string;
  if (inherits) metadata.labels = { ...generated, ...metadata.labels };
}

/** On the server, inherited labels are the template's very map, until a mutator is given the Job and parts the two. */
function sharesLabels(
  { metadata, spec }: Job,
  { sent, isRewritten }: Pick<Write<Job>, "sent" | "isRewritten">,
): boolean {
  const hasLabels = (part?: { metadata?: ObjectMeta }): boolean => Object.keys(part?.metadata?.labels ?? {}).length > 0;
  const asSent = sent as Job | undefined;
  if (hasLabels(asSent) || (isRewritten && hasLabels(asSent?.spec?.template))) return false;
  return equal(metadata.labels, spec.template.metadata?.labels);
}

export function checkGeneratedSelector(job: Job, old: Job | undefined, errors: FieldErrors): void {
  const { selector, template } = job.spec;
  if (!selector) return;
  // Jobs from before 1.27 have only the labels without a prefix.
  const oldLabels = old?.spec.template.metadata?.labels;
  const expected = generatedLabels(job, !old || Boolean(oldLabels?.[UID_LABEL] && oldLabels[NAME_LABEL]));

  for (const [key, value] of Object.entries(expected)) {
    const step = `spec.template.metadata.labels[${key}]`;
    const actual = template.metadata?.labels?.[key];
    if (actual === undefined) errors.required(step, `expected "${value}"`);
    else if (actual !== value) errors.invalid(step, actual, "the server sets this label: remove it from a new Job");
  }
  if (!fails(selector, checkLabelSelector) && !compileSelector(selector)(expected)) {
    errors.invalid("spec.selector", undefined, "remove it to have one generated, or set manualSelector: true");
  }
}

function generatedLabels({ metadata: { uid = "", name = "" } }: Job, withPrefixed: boolean): Record<string, string> {
  const legacy = { "controller-uid": uid, "job-name": name };
  return withPrefixed ? { [UID_LABEL]: uid, [NAME_LABEL]: name, ...legacy } : legacy;
}
