import type { PodTemplateSpec } from "../../../schemas/types/core-v1.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import type { Kinds, ObjectOf } from "../../kube/objects.ts";
import { allContainers } from "../../kube/pods.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { describeViolations, type Standard } from "./standards.ts";

/** Pods, and the kinds that hold a pod template. */
export const POD_KINDS = [
  "v1/Pod",
  "v1/PodTemplate",
  "v1/ReplicationController",
  "apps/v1/DaemonSet",
  "apps/v1/Deployment",
  "apps/v1/ReplicaSet",
  "apps/v1/StatefulSet",
  "batch/v1/CronJob",
  "batch/v1/Job",
] as const;

export type PodHolder = ObjectOf<(typeof POD_KINDS)[number]>;
type Pod = DeepReadonly<PodTemplateSpec>;

export interface Modes {
  readonly enforce: Standard;
  readonly warn: Standard;
  readonly audit: Standard;
}

/** The Pod itself, or the template of a controller. */
export function podIn(holder: DeepReadonly<PodHolder>): Pod | undefined {
  switch (holder.kind) {
    case "Pod":
      return holder as Pod;
    case "PodTemplate":
      return (holder as Kinds["v1/PodTemplate"]).template;
    case "CronJob":
      return (holder as Kinds["batch/v1/CronJob"]).spec?.jobTemplate?.spec?.template;
    default:
      return (holder as Kinds["apps/v1/Deployment"]).spec?.template;
  }
}

/** Only a Pod is ever refused. A controller gets a warning, and its Pods are refused when it creates them. */
export function reviewPod(context: ValidateContext<PodHolder>, { enforce, warn, audit }: Modes): void {
  const { object, oldObject, gates } = context;
  const pod = podIn(object);
  const isPod = object.kind === "Pod";
  if (!pod || (isPod && oldObject && runsSameImages(pod, oldObject as Pod))) return;

  const refusal = isPod ? describeViolations(pod, enforce, gates) : undefined;
  const unlessEnforced = (standard: Standard): string | undefined =>
    isPod && isSame(standard, enforce) ? refusal : describeViolations(pod, standard, gates);

  if (isPod) context.audit("pod-security.kubernetes.io/enforce-policy", `${enforce.level}:${enforce.version}`);
  const finding = unlessEnforced(audit);
  if (finding) context.audit("pod-security.kubernetes.io/audit-violations", `would violate ${finding}`);
  const warning = refusal ? undefined : unlessEnforced(warn);
  if (warning) context.warn(`would violate ${warning}`);
  if (refusal) context.deny(`the pod violates ${refusal}`);
}

function isSame(a: Standard, b: Standard): boolean {
  return a.level === b.level && a.version === b.version;
}

/** A running Pod may be relabelled or cleaned up under a stricter level. It may not start other code. */
function runsSameImages(pod: Pod, oldPod: Pod): boolean {
  const containers = allContainers(pod);
  const oldImages = new Map(allContainers(oldPod).map(({ name, image }) => [name, image]));
  return containers.every(({ name, image }) => oldImages.has(name) && oldImages.get(name) === image);
}
