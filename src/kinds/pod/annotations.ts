// Annotations that have a meaning on a Pod.

import type { PodTemplateSpec, Toleration } from "../../../schemas/types/core-v1.ts";
import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { allContainers, MIRROR_ANNOTATION } from "../../kube/pods.ts";
import type { Gates } from "../../release/gates.ts";
import { jsonIn, listIn } from "../checks/annotated-json.ts";
import { checkName } from "../checks/values.ts";
import { checkToleration } from "./placement/tolerations.ts";
import {
  APPARMOR_PREFIX,
  appArmorAnnotationFault,
  POD_SECCOMP,
  SECCOMP_PREFIX,
  seccompAnnotationFault,
} from "./security/profiles.ts";

const TOLERATIONS = "scheduler.alpha.kubernetes.io/tolerations";
const TOLERATION_TYPES = {
  key: "string",
  operator: "string",
  value: "string",
  effect: "string",
  tolerationSeconds: "number",
};
const DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";
const RETIRED = /^pod\.(?:alpha|beta)\.kubernetes\.io\/init-container(?:s|-statuses)$/;

/** Init containers once lived in annotations. The server drops those, as an old kubelet would run them unchecked. */
export function dropRetiredAnnotations(metadata: ObjectMeta | undefined): void {
  for (const key in metadata?.annotations) {
    if (!RETIRED.test(key)) continue;
    delete metadata.annotations[key];
    if (Object.keys(metadata.annotations).length === 0) delete metadata.annotations;
  }
}

/** Paths start inside the annotations. */
export function checkPodAnnotations(
  pod: PodTemplateSpec,
  old: PodTemplateSpec | undefined,
  gates: Gates,
  errors: FieldErrors,
): void {
  const annotations = pod.metadata?.annotations;
  let containers: Set<string> | undefined;
  for (const key in annotations) {
    const value = annotations[key] as string;
    if (key === MIRROR_ANNOTATION) {
      if (!pod.spec?.nodeName) errors.invalid(`[${key}]`, value, "a mirror Pod needs spec.nodeName");
    } else if (key === DELETION_COST && gates.PodDeletionCost) {
      if (!isDeletionCost(value) && isDeletionCost(old?.metadata?.annotations?.[key] ?? "0")) {
        errors.invalid(`[${key}]`, value, "expected a 32-bit whole number, without a plus or leading zeros");
      }
    } else if (key === TOLERATIONS) {
      if (value) checkAnnotatedTolerations(value, errors);
    } else if (key === POD_SECCOMP || key.startsWith(SECCOMP_PREFIX)) {
      checkName(key, value, seccompAnnotationFault, errors);
    } else if (key.startsWith(APPARMOR_PREFIX)) {
      const name = key.slice(APPARMOR_PREFIX.length);
      containers ??= new Set(allContainers(pod).map((container) => container.name));
      if (!containers.has(name)) errors.invalid(`[${key}]`, name, "the Pod has no container of this name");
      checkName(`[${key}]`, value, appArmorAnnotationFault, errors);
    }
  }
}

export function checkFixedAnnotations(metadata: ObjectMeta, old: ObjectMeta, errors: FieldErrors): void {
  for (const key in { ...old.annotations, ...metadata.annotations }) {
    const isFixed = key === MIRROR_ANNOTATION || key.startsWith(APPARMOR_PREFIX);
    if (isFixed && metadata.annotations?.[key] !== old.annotations?.[key]) {
      errors.forbidden(`metadata.annotations[${key}]`, "this cannot be added, changed or removed once the Pod exists");
    }
  }
}

function isDeletionCost(text: string): boolean {
  return /^(?:0|[1-9]\d*|-\d+)$/.test(text) && Number(text) >= -(2 ** 31) && Number(text) < 2 ** 31;
}

function checkAnnotatedTolerations(text: string, errors: FieldErrors): void {
  const tolerations = listIn<Toleration>(jsonIn(text), TOLERATION_TYPES);
  if (tolerations) errors.each(TOLERATIONS, tolerations, (toleration) => checkToleration(toleration, errors));
  else errors.invalid("", TOLERATIONS, "expected a JSON list of tolerations");
}
