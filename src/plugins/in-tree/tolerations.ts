import type { Toleration } from "../../../schemas/types/core-v1.ts";
import { equal } from "../../kube/json.ts";

/** Drops each toleration that another covers. Of two equal ones, the first stays. */
export function withoutRedundant(tolerations: readonly Toleration[]): Toleration[] {
  const kept: Toleration[] = [];
  for (const [index, toleration] of tolerations.entries()) {
    const isCovered =
      kept.some((earlier) => equal(earlier, toleration) || covers(earlier, toleration)) ||
      tolerations.some((later, at) => at > index && covers(later, toleration) && !equal(later, toleration));
    if (!isCovered) kept.push(toleration);
  }
  return kept;
}

function covers(wide: Toleration, narrow: Toleration): boolean {
  if (wide.effect && wide.effect !== narrow.effect) return false;
  const endsSooner = (wide.tolerationSeconds ?? Infinity) < (narrow.tolerationSeconds ?? Infinity);
  if (wide.effect === "NoExecute" && endsSooner) return false;
  if (wide.operator === "Exists") return !wide.key || wide.key === narrow.key;
  // The server reads an absent operator as Equal on the wide side only.
  return (
    (wide.operator ?? "Equal") === "Equal" &&
    narrow.operator === "Equal" &&
    wide.key === narrow.key &&
    wide.value === narrow.value
  );
}
