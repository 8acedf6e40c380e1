import type { LeaseSpec } from "../../../schemas/types/coordination-v1.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

export const lease = defineKind<ObjectHeader & { spec: LeaseSpec & { strategy?: string; preferredHolder?: string } }>({
  name: dnsSubdomainFault,
  allowsBareFinalizers: true,

  prepare({ spec }, { old, server }) {
    if (server.gates.CoordinatedLeaderElection) return;
    for (const field of ["strategy", "preferredHolder"] as const) if (!old?.spec[field]) delete spec[field];
  },

  check({ spec: { leaseDurationSeconds = 1, leaseTransitions } }, errors) {
    if (leaseDurationSeconds < 1) {
      errors.invalid("spec.leaseDurationSeconds", leaseDurationSeconds, "expected 1 or more");
    }
    checkNonNegative("spec.leaseTransitions", leaseTransitions, errors);
  },
});
