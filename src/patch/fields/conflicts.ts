import type { Cause } from "../../kube/field-errors.ts";
import { PatchError } from "../patch-error.ts";
import type { Entry } from "./entries.ts";
import { type FieldSet, isMember, SELF } from "./field-set.ts";
import type { Conflict } from "./ownership.ts";
import { describeStep } from "./steps.ts";

/** Tools read the manager from a cause's message, so that has the server's form. */
export function conflictError(conflicts: readonly Conflict[]): PatchError {
  const causes = conflicts.flatMap(({ owner, fields }) =>
    pathsOf(fields, "").map(
      (field): Cause => ({ reason: "FieldManagerConflict", message: `conflict with ${describeOwner(owner)}`, field }),
    ),
  );
  const count = causes.length === 1 ? "1 conflict" : `${causes.length} conflicts`;
  const lines = causes.map(({ message, field }) => `${message}: ${field}`);
  return new PatchError(409, `Apply failed with ${count}: ${lines.join("\n")}`, causes);
}

function describeOwner({ manager = "", subresource, operation, apiVersion }: Entry): string {
  const through = subresource ? ` with subresource ${JSON.stringify(subresource)}` : "";
  return JSON.stringify(manager) + through + (operation === "Update" ? ` using ${apiVersion}` : "");
}

function pathsOf(fields: FieldSet, parent: string): string[] {
  if (!fields) return [];
  const steps = Object.keys(fields)
    .filter((step) => step !== SELF)
    .sort();
  const members = steps.filter((step) => isMember(fields[step])).map((step) => parent + describeStep(step));
  return members.concat(steps.flatMap((step) => pathsOf(fields[step], parent + describeStep(step))));
}
