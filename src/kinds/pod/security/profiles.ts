// Seccomp and AppArmor profiles, which a Pod can name in fields and in older annotations.
import type { AppArmorProfile, PodSpec, PodTemplateSpec, SeccompProfile } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { equal } from "../../../kube/json.ts";
import { allContainers } from "../../../kube/pods.ts";
import { relativePathFault } from "../../checks/paths.ts";
import { byteLength, checkName, checkRequiredEnum, hasOuterSpace } from "../../checks/values.ts";
import type { Write } from "../../strategy.ts";
import { eachContainer } from "../containers/each-container.ts";

type Profile = SeccompProfile | AppArmorProfile;

export const APPARMOR_PREFIX = "container.apparmor.security.beta.kubernetes.io/";
export const SECCOMP_PREFIX = "container.seccomp.security.alpha.kubernetes.io/";
export const POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod";
export const APPARMOR_REMEDY = "set securityContext.appArmorProfile";

const TYPES = ["Localhost", "RuntimeDefault", "Unconfined"];
const LOCALHOST = "localhost/";
const MAX_APPARMOR_NAME = 4095;
const ONLY_LOCALHOST = "only type: Localhost takes a localhostProfile";

export function checkSeccompProfile({ type, localhostProfile }: SeccompProfile, errors: FieldErrors): void {
  checkRequiredEnum("type", type, TYPES, errors);
  if (type !== "Localhost") {
    if (localhostProfile !== undefined) errors.invalid("localhostProfile", localhostProfile, ONLY_LOCALHOST);
  } else if (localhostProfile === undefined) errors.required("localhostProfile");
  else checkName("localhostProfile", localhostProfile, relativePathFault, errors);
}

export function checkAppArmorProfile({ type, localhostProfile: name }: AppArmorProfile, errors: FieldErrors): void {
  checkRequiredEnum("type", type, TYPES, errors);
  if (type !== "Localhost") {
    if (name !== undefined && TYPES.includes(type)) errors.invalid("localhostProfile", name, ONLY_LOCALHOST);
    return;
  }
  if (!name) errors.required("localhostProfile");
  else if (hasOuterSpace(name)) errors.invalid("localhostProfile", name, "remove the white space around the name");
  if (byteLength(name ?? "") > MAX_APPARMOR_NAME) errors.tooLong("localhostProfile", MAX_APPARMOR_NAME);
}

export function seccompAnnotationFault(value: string): string | undefined {
  const profile = seccompProfileOf(value);
  if (!profile) return "expected runtime/default, unconfined or localhost/<path>";
  return relativePathFault(profile.localhostProfile ?? "");
}

export function appArmorAnnotationFault(value: string): string | undefined {
  return value === "" || profileOf(value) ? undefined : "expected runtime/default, unconfined or localhost/<name>";
}

/** Where a field and an annotation both name a profile, it must be the same one. Paths start inside the spec. */
export function checkProfilesAgree(spec: PodSpec, annotations: Record<string, string>, errors: FieldErrors): void {
  const pod = spec.securityContext;
  checkAgrees("seccompProfile", pod?.seccompProfile, annotations[POD_SECCOMP], seccompProfileOf, errors);
  eachContainer(spec, errors, ({ name, securityContext: own }) => {
    if (own?.seccompProfile) {
      checkAgrees("seccompProfile", own.seccompProfile, annotations[SECCOMP_PREFIX + name], seccompProfileOf, errors);
    }
    const appArmor = own?.appArmorProfile ?? pod?.appArmorProfile;
    if (appArmor && spec.os?.name !== "windows") {
      checkAgrees("appArmorProfile", appArmor, annotations[APPARMOR_PREFIX + name], profileOf, errors);
    }
  });
}

/** A new Pod's AppArmor annotations become fields. Until 1.34, its fields also become annotations. */
export function syncAppArmor(pod: Required<PodTemplateSpec>, write: Write<unknown>): void {
  const { metadata, spec } = pod;
  const { gates } = write.server;
  if (spec.os?.name === "windows" || (gates.stopsWritingAppArmorAnnotations && !metadata.annotations)) return;
  const podProfile = spec.securityContext?.appArmorProfile;
  for (const container of allContainers(pod)) {
    const key = APPARMOR_PREFIX + container.name;
    const annotation = metadata.annotations?.[key];
    const own = container.securityContext?.appArmorProfile;
    if (annotation === undefined) {
      const value = !gates.stopsWritingAppArmorAnnotations && annotationOf(own ?? podProfile);
      if (value) (metadata.annotations ??= {})[key] = value;
    } else if (!own) {
      const profile = profileOf(annotation);
      if (profile && equal(profile, podProfile)) continue;
      if (profile && fitsAppArmorField(profile)) (container.securityContext ??= {}).appArmorProfile = profile;
      write.warn(`deprecated: ${APPARMOR_REMEDY}`, `metadata.annotations[${key}]`);
    }
  }
}

function checkAgrees(
  field: string,
  profile: Profile | undefined,
  annotation: string | undefined,
  parse: (annotation: string) => Profile | undefined,
  errors: FieldErrors,
): void {
  if (!profile || annotation === undefined || !TYPES.includes(profile.type)) return;
  const annotated = parse(annotation);
  const conflict = `an annotation asks for "${annotation}": remove it, or make the two agree`;
  if (annotated?.type !== profile.type) errors.forbidden(`securityContext.${field}.type`, conflict);
  else if (profile.type === "Localhost" && annotated.localhostProfile !== profile.localhostProfile) {
    errors.forbidden(`securityContext.${field}.localhostProfile`, conflict);
  }
}

export function profileOf(annotation: string): Profile | undefined {
  if (annotation === "unconfined") return { type: "Unconfined" };
  if (annotation === "runtime/default") return { type: "RuntimeDefault" };
  if (!annotation.startsWith(LOCALHOST)) return undefined;
  return { type: "Localhost", localhostProfile: annotation.slice(LOCALHOST.length) };
}

function seccompProfileOf(annotation: string): Profile | undefined {
  return profileOf(annotation === "docker/default" ? "runtime/default" : annotation);
}

function annotationOf(profile: Profile | undefined): string | undefined {
  if (profile?.type === "Unconfined") return "unconfined";
  if (profile?.type === "RuntimeDefault") return "runtime/default";
  if (profile?.type !== "Localhost" || profile.localhostProfile === undefined) return undefined;
  return LOCALHOST + profile.localhostProfile;
}

function fitsAppArmorField({ localhostProfile: name }: Profile): boolean {
  return name === undefined || (name !== "" && !hasOuterSpace(name) && byteLength(name) <= MAX_APPARMOR_NAME);
}
