import { containersWhere, isExemptAsWindows, type Subject, type Violation, violation } from "../check.ts";

export function privileged(subject: Subject): Violation | undefined {
  const culprits = containersWhere(subject, ({ securityContext }) => securityContext?.privileged);
  return violation("privileged", culprits, "remove securityContext.privileged");
}

export function privilegeEscalation(subject: Subject): Violation | undefined {
  if (isExemptAsWindows(subject)) return undefined;
  const culprits = containersWhere(
    subject,
    ({ securityContext }) => securityContext?.allowPrivilegeEscalation !== false,
  );
  return violation(
    "allowPrivilegeEscalation != false",
    culprits,
    "set securityContext.allowPrivilegeEscalation to false",
  );
}

export function procMount(subject: Subject): Violation | undefined {
  const culprits = containersWhere(
    subject,
    ({ securityContext }) => (securityContext?.procMount ?? "Default") !== "Default",
  );
  return violation("procMount", culprits, "remove securityContext.procMount");
}
