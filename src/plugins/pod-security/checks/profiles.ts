import { getKey } from "../../../kube/json.ts";
import {
  containersWhere,
  contextsWhere,
  isExemptAsWindows,
  named,
  type Subject,
  type Violation,
  violation,
} from "../check.ts";

const APP_ARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";
const POD_SECCOMP_ANNOTATION = "seccomp.security.alpha.kubernetes.io/pod";
const CONTAINER_SECCOMP_ANNOTATION = "container.seccomp.security.alpha.kubernetes.io/";
const SET_SECCOMP = "set securityContext.seccompProfile.type to RuntimeDefault or Localhost";
const SE_LINUX_TYPES = ["container_t", "container_init_t", "container_kvm_t"];
const SE_LINUX_TYPES_SINCE_31 = [...SE_LINUX_TYPES, "container_engine_t"];

function isUnconfined(profile: { readonly type: string } | undefined): boolean {
  return profile !== undefined && profile.type !== "RuntimeDefault" && profile.type !== "Localhost";
}

function namesProfile(annotation: string): boolean {
  return annotation === "runtime/default" || annotation.startsWith("localhost/");
}

export function appArmor(subject: Subject): Violation | undefined {
  const contexts = contextsWhere(subject, ({ appArmorProfile }) => isUnconfined(appArmorProfile));
  const annotations = Object.entries(subject.annotations ?? {})
    .filter(([key, value]) => key.startsWith(APP_ARMOR_ANNOTATION) && value && !namesProfile(value))
    .map(([name]) => ({ name }));
  const count = annotations.length + (contexts ? 1 : 0);
  if (count === 0) return undefined;
  const culprits = [contexts, named("annotation", annotations)].filter(Boolean).join(" and ");
  return violation(
    `forbidden AppArmor profile${count > 1 ? "s" : ""}`,
    culprits,
    "use the runtime's default or a localhost profile",
  );
}

export function seLinux(subject: Subject): Violation | undefined {
  const types = subject.minor < 31 ? SE_LINUX_TYPES : SE_LINUX_TYPES_SINCE_31;
  const culprits = contextsWhere(
    subject,
    ({ seLinuxOptions: options }) => options?.user || options?.role || (options?.type && !types.includes(options.type)),
  );
  if (!culprits) return undefined;
  return violation(
    "seLinuxOptions",
    culprits,
    `in securityContext.seLinuxOptions, set no user, no role and no type but ${types.join(", ")}`,
  );
}

export function baselineSeccomp(subject: Subject): Violation | undefined {
  if (subject.minor < 19) return seccompAnnotations(subject);
  return violation(
    "seccompProfile",
    contextsWhere(subject, ({ seccompProfile }) => isUnconfined(seccompProfile)),
    SET_SECCOMP,
  );
}

export function restrictedSeccomp(subject: Subject): Violation | undefined {
  if (isExemptAsWindows(subject)) return undefined;
  const explicit = baselineSeccomp(subject);
  if (explicit || subject.spec.securityContext?.seccompProfile) return explicit;
  const silent = containersWhere(subject, ({ securityContext }) => !securityContext?.seccompProfile);
  return violation("seccompProfile", silent, `${SET_SECCOMP}, there or on the pod`);
}

function seccompAnnotations({ annotations, containers }: Subject): Violation | undefined {
  const keys = [POD_SECCOMP_ANNOTATION, ...containers.map(({ name }) => CONTAINER_SECCOMP_ANNOTATION + name)];
  const unconfined = keys.filter((key) => {
    const value = getKey(annotations, key);
    return value !== undefined && value !== "docker/default" && !namesProfile(value);
  });
  const culprits = unconfined.map((name) => ({ name }));
  return violation("seccompProfile", named("annotation", culprits), "use runtime/default or a localhost profile");
}
