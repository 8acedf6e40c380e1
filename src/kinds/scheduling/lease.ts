import type { LeaseSpec } from "../../../schemas/types/coordination-v1.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkEnum, checkName, checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

export const lease = defineKind<ObjectHeader & { spec: LeaseSpec & { strategy?: string; preferredHolder?: string } }>({
  name: dnsSubdomainFault,
  allowsBareFinalizers: true,

  prepare({ spec }, { old, server }) {
    if (server.gates.CoordinatedLeaderElection) return;
    for (const field of ["strategy", "preferredHolder"] as const) if (!old?.spec[field]) delete spec[field];
  },

  check({ spec: { leaseDurationSeconds = 1, leaseTransitions, strategy, preferredHolder } }, errors) {
    if (leaseDurationSeconds < 1) {
      errors.invalid("spec.leaseDurationSeconds", leaseDurationSeconds, "expected 1 or more");
    }
    checkNonNegative("spec.leaseTransitions", leaseTransitions, errors);
    // The server doubles this step.
    if (strategy?.includes("/")) checkName("spec.strategy.strategy", strategy, qualifiedNameFault, errors);
    else checkEnum("spec.strategy.strategy", strategy, ["OldestEmulationVersion"], errors);
    if (preferredHolder && !strategy) errors.forbidden("spec.preferredHolder", "it needs a strategy");
  },
});
