import {
  containersWhere,
  contextsWhere,
  isExemptByUserNamespace,
  type Subject,
  type Violation,
  violation,
} from "../check.ts";

export function runAsNonRoot(subject: Subject): Violation | undefined {
  if (isExemptByUserNamespace(subject)) return undefined;
  const check = "runAsNonRoot != true";
  const explicit = contextsWhere(subject, (context) => context.runAsNonRoot === false);
  if (explicit) return violation(check, explicit, "change securityContext.runAsNonRoot to true");
  if (subject.spec.securityContext?.runAsNonRoot) return undefined;
  const silent = containersWhere(subject, ({ securityContext }) => !securityContext?.runAsNonRoot);
  return violation(check, silent, "set securityContext.runAsNonRoot to true, there or on the pod");
}

export function runAsUser(subject: Subject): Violation | undefined {
  if (isExemptByUserNamespace(subject)) return undefined;
  const culprits = contextsWhere(subject, (context) => context.runAsUser === 0);
  return violation("runAsUser=0", culprits, "give securityContext.runAsUser a value other than 0");
}
