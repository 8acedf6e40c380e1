import type { ClaimSpec, Demand, Devices } from "./types.ts";

export function defaultClaim({ spec }: { spec: ClaimSpec }): void {
  for (const demand of demandsOf(spec.devices)) {
    demand.allocationMode ||= "ExactCount";
    if (demand.allocationMode === "ExactCount") demand.count ||= 1;
    for (const toleration of demand.tolerations ?? []) toleration.operator ||= "Equal";
  }
}

export function defaultClaimTemplate({ spec }: { spec: { spec: ClaimSpec } }): void {
  defaultClaim(spec);
}

export function demandsOf(devices: Devices | undefined): Demand[] {
  return (
    devices?.requests?.flatMap(({ exactly, firstAvailable = [] }) =>
      exactly ? [exactly, ...firstAvailable] : firstAvailable,
    ) ?? []
  );
}
