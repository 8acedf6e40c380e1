import type { PersistentVolumeClaimSpec } from "../../../schemas/types/core-v1.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import type { ResourceList } from "../checks/resources.ts";
import type { Advice } from "./advice.ts";

/** These are whole, which spares the arithmetic. */
const USUAL_SIZE = /^\d{1,6}[MG]i?$/;

/** Catches `memory: 512m`, which is about half a byte. */
export function warnOfPartBytes(field: string, list: ResourceList | undefined, name: string, advice: Advice): void {
  const amount = list?.[name];
  if (!amount || USUAL_SIZE.test(amount) || quantityOf(amount).seemsWhole()) return;
  const hint = amount.endsWith("m") ? ': "m" is a thousandth, and "Mi" a mebibyte' : "";
  advice.warn(`${field}[${name}]`, `"${amount}" is not read as a whole number of bytes${hint}`);
}

export function warnOfClaimSize({ resources }: PersistentVolumeClaimSpec, advice: Advice): void {
  warnOfPartBytes("resources.requests", resources?.requests, "storage", advice);
  warnOfPartBytes("resources.limits", resources?.limits, "storage", advice);
}
