import type { Cause } from "../../kube/field-errors.ts";
import { equal, getKey, isObject, MAX_DEPTH } from "../../kube/json.ts";
import { fieldOf, type Schema } from "../node.ts";
import type { Decoded } from "../schemas.ts";
import { Findings } from "./findings.ts";
import { readScalar } from "./scalars.ts";

type IsPlaceholder = (text: string) => boolean;

/**
 * The known fields of `value` that hold what the server could not read. Unknown fields and nulls pass, and so does
 * whatever `trusted` holds in the same place.
 */
export function mistypedFields(schema: Schema, value: unknown, trusted?: unknown): readonly Cause[] {
  const inspection = new Inspection(false, undefined);
  inspection.visit(schema, value, trusted, false, 0);
  return inspection.typeErrors;
}

/**
 * The unknown fields and wrong types of a partial object: nothing is required, and no constraint is checked.
 * A string for which `isPlaceholder` holds stands for a value of any type.
 */
export function inspectPartial(
  schema: Schema,
  value: unknown,
  isPlaceholder?: IsPlaceholder,
): Omit<Decoded<unknown>, "object"> {
  const inspection = new Inspection(true, isPlaceholder);
  inspection.visit(schema, value, undefined, false, 0);
  return { typeErrors: inspection.typeErrors, unknownFields: inspection.unknownFields };
}

class Inspection extends Findings {
  readonly #reportsUnknown: boolean;
  readonly #isPlaceholder: IsPlaceholder | undefined;

  constructor(reportsUnknown: boolean, isPlaceholder: IsPlaceholder | undefined) {
    super();
    this.#reportsUnknown = reportsUnknown;
    this.#isPlaceholder = isPlaceholder;
  }

  visit(schema: Schema, value: unknown, trusted: unknown, keeps: boolean, depth: number): void {
    if (value === trusted || value === null || value === undefined) return;
    if (schema.type === "string" && typeof value === "string") return;
    const keepsHere = keeps || schema.preservesUnknown;
    const isOpen = schema.type === "any";
    if (depth > MAX_DEPTH) this.tooDeep(depth);
    else if (isObject(value) && (isOpen || schema.type === "object")) {
      const keepsUnknown = keepsHere || (isOpen && !schema.whenObject);
      this.#visitObject(schema.whenObject ?? schema, value, trusted, keepsUnknown, depth);
    } else if (Array.isArray(value) && (isOpen || schema.type === "array")) {
      for (let index = 0; schema.items && index < value.length; index++) {
        this.path[depth] = index;
        const trustedItem = Array.isArray(trusted) ? trusted[index] : undefined;
        this.visit(schema.items, value[index], trustedItem, keepsHere, depth + 1);
      }
    } else if (!isOpen && readScalar(schema, value) === undefined && !equal(value, trusted)) {
      if (typeof value !== "string" || !this.#isPlaceholder?.(value)) this.mistyped(depth, schema, value);
    }
  }

  #visitObject(schema: Schema, object: Record<string, unknown>, trusted: unknown, keeps: boolean, depth: number): void {
    const known = isObject(trusted) ? trusted : undefined;
    for (const name in object) {
      if (known && object[name] === known[name]) continue;
      const field = fieldOf(schema, name);
      this.path[depth] = name;
      if (field) {
        this.visit(field, object[name], getKey(known, name), false, depth + 1);
      } else if (this.#reportsUnknown && !keeps && object[name] !== undefined) this.unknown(depth, schema, name);
    }
  }
}
