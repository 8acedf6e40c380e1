import type { Json } from "../../kube/json.ts";
import { canonicalQuantity } from "../../kube/values/quantity.ts";
import { canonicalTime } from "../formats/time.ts";
import type { Schema } from "../node.ts";

const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
// The server trims a quantity's JSON text, in which these are escapes, not spaces.
const ESCAPED_SPACE = /[\t\n\v\f\r]/;
const INT64_BOUND = 2 ** 63;

/** A scalar as the server would write it back, or `undefined` if the server could not read it. */
export function readScalar(schema: Schema, value: unknown): Json | undefined {
  switch (schema.type) {
    case "string":
      return typeof value === "string" ? value : undefined;
    case "boolean":
      return typeof value === "boolean" ? value : undefined;
    case "integer":
      return readInteger(value, schema);
    case "int-or-string":
      return typeof value === "string" ? value : readInteger(value, schema);
    case "number":
      return typeof value === "bigint" || Number.isFinite(value) ? Number(value) : undefined;
    case "quantity":
      return readQuantity(value);
    case "bytes":
      return readBytes(value);
    case "time":
    case "micro-time":
      return typeof value === "string" ? canonicalTime(value, schema.type === "micro-time") : undefined;
    default:
      return undefined;
  }
}

/** Only Go's types are narrow: a CRD's `format: int32` is not enforced. */
export function isInt32(schema: Schema): boolean {
  return schema.format === "int32" && !schema.source;
}

function readInteger(value: unknown, schema: Schema): number | bigint | undefined {
  if (typeof value === "bigint") {
    if (Number.isSafeInteger(Number(value))) return readInteger(Number(value), schema);
    return !isInt32(schema) && BigInt.asIntN(64, value) === value ? value : undefined;
  }
  if (typeof value !== "number") return undefined;
  if ((value | 0) === value) return value | 0;
  return !isInt32(schema) && Number.isInteger(value) && Math.abs(value) < INT64_BOUND ? value : undefined;
}

function readQuantity(value: unknown): string | undefined {
  if (typeof value === "number" || typeof value === "bigint") return canonicalQuantity(String(value));
  if (typeof value !== "string") return undefined;
  return canonicalQuantity(value) ?? (ESCAPED_SPACE.test(value) ? undefined : canonicalQuantity(value.trim()));
}

function readBytes(value: unknown): string | undefined {
  if (Array.isArray(value)) {
    const isByte = (item: unknown): boolean => item === null || (typeof item === "number" && (item & 255) === item);
    return value.every(isByte) ? btoa(value.map((byte) => String.fromCharCode(byte)).join("")) : undefined;
  }
  if (typeof value !== "string") return undefined;
  const text = value.replace(/[\r\n]/g, "");
  if (text.length % 4 !== 0 || !BASE64.test(text)) return undefined;
  if (!text.endsWith("=")) return text;
  // The last character before the padding may carry stray bits.
  const end = btoa(atob(text.slice(-4)));
  return text.endsWith(end) ? text : text.slice(0, -4) + end;
}
