// A public catalogue lags behind the operators in it. Where a manifest was written against another schema, a field that
// the catalogue has never heard of is more likely new than wrong.
import { copy, type JsonObject } from "../../../kube/json.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import { decode } from "../../../schema/decode/decode.ts";
import type { Schema } from "../../../schema/node.ts";
import type { KindSchema } from "../../../schema/schemas.ts";
import { type Remark, remark } from "../../judgement.ts";
import { childOf, stepsOf } from "../../manifests/field-path.ts";

const UNCHECKED = "not checked: the catalogue lacks this field, and the file names a schema of its own";

/** Leaves out each field that may be new, with a warning. A misspelt or misplaced one stays, to be denied. */
export function withoutNewerFields(written: KubeObject, kind: KindSchema): { object: KubeObject; warnings: Remark[] } {
  const object = copy(written);
  const warnings: Remark[] = [];
  for (const { path, suggestion } of decode(kind, written as JsonObject).unknownFields) {
    const steps = stepsOf(written, path);
    const name = String(steps.pop());
    if (suggestion || steps[0] !== "spec" || hasAnywhere(kind.root, name)) continue;
    delete (steps.reduce<unknown>(childOf, object) as JsonObject)[name];
    warnings.push(remark("input", "warning", UNCHECKED, path));
  }
  return { object, warnings };
}

function hasAnywhere({ properties, values, items }: Schema, name: string): boolean {
  const parts = [...(properties?.values() ?? []), values, items];
  return Boolean(properties?.has(name)) || parts.some((part) => part && hasAnywhere(part, name));
}
