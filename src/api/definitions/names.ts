import type { CustomResourceDefinitionNames as Names } from "../../../schemas/types/apiextensions-v1.ts";
import { copy } from "../../kube/json.ts";
import type { Condition } from "../registry/conditions.ts";

const CONFLICTS = {
  plural: "PluralConflict",
  singular: "SingularConflict",
  shortNames: "ShortNamesConflict",
  kind: "KindConflict",
  listKind: "ListKindConflict",
} as const;

/** The names that a CRD gets, given those that others of its group have. Where one is taken, it keeps what it had. */
export function acceptNames(
  wanted: Names,
  accepted: Names,
  others: readonly Names[],
): { names: Names; condition: Condition } {
  const resources = new Set(
    others.flatMap(({ plural, singular, shortNames = [] }) => [plural, singular, ...shortNames]),
  );
  const kinds = new Set(others.flatMap(({ kind, listKind }) => [kind, listKind]));
  const names: Names = { ...accepted, categories: wanted.categories };
  let condition: Condition = {
    type: "NamesAccepted",
    status: "True",
    reason: "NoConflicts",
    message: "no conflicts found",
  };

  for (const [field, reason] of Object.entries(CONFLICTS) as [keyof typeof CONFLICTS, string][]) {
    const used = field === "kind" || field === "listKind" ? kinds : resources;
    const taken = [wanted[field] ?? []].flat().find((name) => used.has(name));
    if (taken === undefined) Object.assign(names, { [field]: wanted[field] });
    else condition = { ...condition, status: "False", reason, message: `"${taken}" is already in use` };
  }
  return { names: copy(names), condition };
}
