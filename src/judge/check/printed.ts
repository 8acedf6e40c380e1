import { copy, isObject, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { withoutRecord } from "./sending.ts";
import type { Outcome } from "./trial.ts";

/**
 * The object that `admit()` gives, less what differs from one cluster to the next, so that it can be applied. With
 * stand-ins for some of its values, that would be another object, so the manifest is given as it was written.
 */
export function printedForm(outcome: Outcome, manifest: KubeObject, keepsNamespace: boolean): KubeObject {
  const { stored, invented = [], hasStandIns } = outcome;
  if (!stored || hasStandIns) return manifest;
  const { apiVersion, kind, metadata: all, ...rest } = copy(withoutRecord(stored as JsonObject)) as KubeObject;
  const { uid, resourceVersion, creationTimestamp, managedFields, ...metadata } = all;
  if (!manifest.metadata.namespace && !keepsNamespace) delete metadata.namespace;
  if (!manifest.metadata.name) delete metadata.name;
  const { spec } = rest;
  if (isObject(spec)) {
    for (const field of invented)
      if (!isObject(manifest.spec) || manifest.spec[field] === undefined) delete spec[field];
    if (kind === "Job" && apiVersion === "batch/v1" && !spec.manualSelector)
      dropGeneratedLabels(metadata as JsonObject, spec);
  }
  return { apiVersion, kind, metadata, ...rest };
}

/** They hold the Job's uid and name, and a cluster refuses any but its own. */
function dropGeneratedLabels(metadata: JsonObject, spec: JsonObject): void {
  delete spec.selector;
  for (const holder of [metadata, isObject(spec.template) ? spec.template.metadata : undefined]) {
    if (!isObject(holder) || !isObject(holder.labels)) continue;
    for (const key in holder.labels) {
      if (/^(?:batch\.kubernetes\.io\/)?(?:controller-uid|job-name)$/.test(key)) delete holder.labels[key];
    }
  }
}
