import type { Cause, PathStep } from "../../kube/field-errors.ts";
import { MAX_DEPTH } from "../../kube/json.ts";
import { suggest } from "../../kube/suggest.ts";
import type { Schema } from "../node.ts";
import type { UnknownField } from "../schemas.ts";
import { isInt32 } from "./scalars.ts";

/** The server, too, stops listing unknown fields at this many. */
const MOST_FINDINGS = 100;

/** What a walk over a value found. The walk writes its step at each depth into `path`, which is joined only on a find. */
export class Findings {
  readonly typeErrors: Cause[] = [];
  readonly unknownFields: UnknownField[] = [];
  readonly path: PathStep[] = [];

  /** The value `depth` steps down is not what `schema` asks for. */
  mistyped(depth: number, schema: Schema, value: unknown): null {
    return this.#fault(depth, mismatch(schema, value));
  }

  tooDeep(depth: number): null {
    return this.#fault(Math.min(depth, 8), `nests more than ${MAX_DEPTH} levels deep`);
  }

  /** The object `depth` steps down has a field that `schema` lacks. */
  unknown(depth: number, schema: Schema | undefined, name: string): void {
    if (this.unknownFields.length === MOST_FINDINGS) return;
    const suggestion = suggest(name, schema?.properties?.keys() ?? []);
    this.unknownFields.push({ path: dottedPath([...this.path.slice(0, depth), name]), suggestion });
  }

  #fault(depth: number, message: string): null {
    if (this.typeErrors.length === MOST_FINDINGS) return null;
    this.typeErrors.push({ reason: "FieldValueTypeInvalid", field: dottedPath(this.path.slice(0, depth)), message });
    return null;
  }
}

/** As the server writes it: every key follows a dot, whatever it holds. */
export function dottedPath(path: readonly PathStep[]): string {
  return path.map((step, index) => (typeof step === "number" ? `[${step}]` : index > 0 ? `.${step}` : step)).join("");
}

export function mismatch(schema: Schema, value: unknown): string {
  return `expected ${expected(schema)}, but got ${described(schema, value)}`;
}

function expected(schema: Schema): string {
  const integer = isInt32(schema) ? "a 32-bit integer" : "an integer";
  switch (schema.type) {
    case "object":
      return "an object";
    case "array":
      return "a list";
    case "boolean":
      return "true or false";
    case "integer":
      return integer;
    case "int-or-string":
      return `${integer} or a string`;
    case "quantity":
      return "a quantity, such as 500m or 1Gi";
    case "bytes":
      return "base64 with its padding";
    case "time":
      return "a time, such as 2025-01-31T12:00:00Z";
    case "micro-time":
      return "a time with six decimals, such as 2025-01-31T12:00:00.000000Z";
    default:
      return `a ${schema.type}`;
  }
}

/** A value is shown only where it is a count or an amount: anything else could be a secret. */
function described({ type }: Schema, value: unknown): string {
  if (value === null) return "null";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "an object";
  if (typeof value === "string") {
    if (type === "bytes") return "other text";
    const isShown = type === "quantity" || type === "time" || type === "micro-time";
    return isShown && value.length <= 40 ? JSON.stringify(value) : "a string";
  }
  const name = typeof value === "bigint" ? "number" : typeof value;
  if (type === "string") return `a ${name} (in YAML, put it in quotes)`;
  return name === "number" && (type === "integer" || type === "int-or-string") ? String(value) : `a ${name}`;
}
