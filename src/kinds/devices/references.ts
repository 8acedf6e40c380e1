// How the rest of a claim names one of its requests: `name`, or `name/alternative`.
import type { FieldErrors } from "../../kube/field-errors.ts";
import { checkDistinct } from "../checks/repeats.ts";
import type { Devices } from "./types.ts";

export function requestNamesIn({ requests }: Devices): ReadonlySet<string> {
  return new Set(
    requests?.flatMap(({ name, firstAvailable = [] }) => [
      name,
      ...firstAvailable.map((each) => `${name}/${each.name}`),
    ]),
  );
}

export function checkReference(step: string, name: string, names: ReadonlySet<string>, errors: FieldErrors): void {
  if (!names.has(name)) errors.invalid(step, name, "the claim has no such request");
}

export function checkReferences(
  references: string[] | undefined,
  names: ReadonlySet<string>,
  errors: FieldErrors,
): void {
  errors.each("requests", references, (name) => checkReference("", name, names, errors));
  checkDistinct("requests", references, "", String, errors);
}
