import type { PodTemplateSpec } from "../../../../schemas/types/core-v1.ts";
import { equal } from "../../../kube/json.ts";
import { allContainers } from "../../../kube/pods.ts";
import type { Gates } from "../../../release/gates.ts";
import type { Advice } from "../../advice/advice.ts";
import { warnOfAnnotation } from "../../advice/deprecations.ts";
import { APPARMOR_PREFIX, APPARMOR_REMEDY, POD_SECCOMP, profileOf, SECCOMP_PREFIX } from "../security/profiles.ts";

export function warnOfOldAnnotations(pod: PodTemplateSpec, advice: Advice): void {
  const { metadata, spec } = pod;
  if (!metadata?.annotations) return;
  const warnOf = (key: string, field: string): void =>
    warnOfAnnotation(metadata, key, `it has no effect, so set ${field}`, advice);
  warnOf("scheduler.alpha.kubernetes.io/critical-pod", "priorityClassName");
  warnOf("security.alpha.kubernetes.io/sysctls", "securityContext.sysctls");
  warnOf("security.alpha.kubernetes.io/unsafe-sysctls", "securityContext.sysctls");
  if (!spec?.securityContext?.seccompProfile) warnOf(POD_SECCOMP, "securityContext.seccompProfile");
  for (const { name, securityContext } of allContainers(pod)) {
    if (!securityContext?.seccompProfile) warnOf(SECCOMP_PREFIX + name, "securityContext.seccompProfile");
  }
}

/** For templates. A Pod is warned as its annotations become fields. */
export function warnOfAppArmorAnnotations(template: PodTemplateSpec, advice: Advice, gates: Gates): void {
  const { metadata, spec } = template;
  if (!metadata?.annotations) return;
  const shared = spec?.securityContext?.appArmorProfile;
  for (const { name, securityContext } of allContainers(template)) {
    const key = APPARMOR_PREFIX + name;
    const annotation = metadata.annotations[key];
    if (annotation === undefined || securityContext?.appArmorProfile) continue;
    const isCovered = shared && (!gates.stopsWritingAppArmorAnnotations || equal(shared, profileOf(annotation)));
    if (!isCovered) warnOfAnnotation(metadata, key, APPARMOR_REMEDY, advice);
  }
}
