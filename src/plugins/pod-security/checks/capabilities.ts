import { containersWhere, isExemptAsWindows, type Subject, type Violation } from "../check.ts";

const BASELINE = [
  "AUDIT_WRITE",
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "FSETID",
  "KILL",
  "MKNOD",
  "NET_BIND_SERVICE",
  "SETFCAP",
  "SETGID",
  "SETPCAP",
  "SETUID",
  "SYS_CHROOT",
];
const RESTRICTED = ["NET_BIND_SERVICE"];

export function baselineCapabilities(subject: Subject): Violation | undefined {
  const remedy = addedBeyond(BASELINE, subject);
  return remedy ? { check: "non-default capabilities", remedy } : undefined;
}

export function restrictedCapabilities(subject: Subject): Violation | undefined {
  if (isExemptAsWindows(subject)) return undefined;
  const keepers = containersWhere(
    subject,
    ({ securityContext }) => !securityContext?.capabilities?.drop?.includes("ALL"),
  );
  const remedies = [
    keepers && `${keepers}: add ALL to securityContext.capabilities.drop`,
    addedBeyond(RESTRICTED, subject),
  ];
  const remedy = remedies.filter(Boolean).join("; ");
  return remedy ? { check: "unrestricted capabilities", remedy } : undefined;
}

function addedBeyond(allowed: readonly string[], subject: Subject): string {
  const excess: string[] = [];
  const culprits = containersWhere(subject, ({ securityContext }) => {
    const before = excess.length;
    for (const name of securityContext?.capabilities?.add ?? []) if (!allowed.includes(name)) excess.push(name);
    return excess.length > before;
  });
  return culprits && `${culprits}: remove ${[...new Set(excess)].join(", ")} from securityContext.capabilities.add`;
}
