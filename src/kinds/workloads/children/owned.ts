// What controllers make of the workloads that they are given. Each takes a stored object, and leaves it unchanged.
import type { OwnerReference } from "../../../../schemas/types/meta-v1.ts";
import { copy, type JsonObject } from "../../../kube/json.ts";
import { SUFFIX_ALPHABET } from "../../../kube/names.ts";
import type { Kinds, ObjectHeader } from "../../../kube/objects.ts";
import { generateSelector, inheritLabels } from "../../batch/job-selector.ts";

type Job = Kinds["batch/v1/Job"];

const FNV_PRIME = 0x01000193;

export function controlledBy({ apiVersion, kind, metadata: { name = "", uid = "" } }: ObjectHeader): OwnerReference[] {
  return [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }];
}

/** Names a revision of a template. It has the form of a cluster's hash, but not its value. */
export function revisionHash(template: unknown): string {
  let name = "";
  for (const digit of String(hashed(template, 0x811c9dc5) >>> 0)) {
    name += SUFFIX_ALPHABET.charAt(digit.charCodeAt(0) % SUFFIX_ALPHABET.length);
  }
  return name;
}

/** FNV-1a, going on from `hash`. Marks after each key and scalar, and around each container, keep them apart. */
function hashed(value: unknown, hash: number): number {
  let next = hash;
  if (typeof value !== "object" || value === null) {
    const text = String(value);
    for (let at = 0; at < text.length; at++) next = Math.imul(next ^ text.charCodeAt(at), FNV_PRIME);
    return Math.imul(next ^ (typeof value === "string" ? -1 : -2), FNV_PRIME);
  }
  next = Math.imul(next ^ -4, FNV_PRIME);
  if (Array.isArray(value)) for (const item of value) next = hashed(item, next);
  else {
    for (const key in value) {
      const field = (value as JsonObject)[key];
      if (field !== undefined) next = hashed(field, hashed(key, next));
    }
  }
  return Math.imul(next ^ -3, FNV_PRIME);
}

/** The ReplicaSet for a Deployment's current template. It shares the Pod's spec with it. */
export function replicaSetOf(deployment: Kinds["apps/v1/Deployment"]): Kinds["apps/v1/ReplicaSet"] {
  const { name, namespace } = deployment.metadata;
  const { replicas, minReadySeconds, selector, template } = deployment.spec;
  const hash = revisionHash(template);
  const labels = { ...template.metadata?.labels, "pod-template-hash": hash };
  return {
    apiVersion: "apps/v1",
    kind: "ReplicaSet",
    metadata: { name: `${name}-${hash}`, namespace, labels, ownerReferences: controlledBy(deployment) },
    spec: {
      replicas,
      minReadySeconds,
      selector: { ...selector, matchLabels: { ...selector.matchLabels, "pod-template-hash": hash } },
      template: { ...template, metadata: { ...template.metadata, labels } },
    },
  };
}

/** The Job that a CronJob sends for one of its times. */
export function jobOf(cronJob: Kinds["batch/v1/CronJob"], time: Date): Job {
  const { name, namespace } = cronJob.metadata;
  const { metadata, spec } = copy(cronJob.spec.jobTemplate);
  const minute = Math.floor(time.getTime() / 60_000);
  const scheduled = new Date(minute * 60_000).toISOString().replace(".000", "");
  return {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: {
      name: `${name}-${minute}`,
      namespace,
      labels: metadata?.labels,
      annotations: { ...metadata?.annotations, "batch.kubernetes.io/cronjob-scheduled-timestamp": scheduled },
      ownerReferences: controlledBy(cronJob),
    },
    spec: spec as Job["spec"],
  };
}

/** A Job with the labels that storing it would generate from `uid`. */
export function withSelector(job: Job, uid: string | undefined): Job {
  const stored = copy({ ...job, metadata: { ...job.metadata, uid } });
  inheritLabels(stored);
  if (!stored.spec.manualSelector) generateSelector(stored, { sent: job, isRewritten: false });
  return stored;
}
