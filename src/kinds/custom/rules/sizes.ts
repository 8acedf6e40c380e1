import type { Shape } from "../../../cel/estimate/bound.ts";
import type { Schema } from "../../../schema/node.ts";
import { byteLength } from "../../checks/values.ts";
import { escapedName } from "./names.ts";
import { visibleProperties } from "./view.ts";

/** Where a schema sets no limit, the server assumes as much as fits in a request. */
const REQUEST_BYTES = 3 * 1024 * 1024;

const BYTES_PER_CHARACTER = 4;

/** The shortest and the longest JSON of each format. */
const FORMAT_BYTES = new Map([
  ["duration", [3, 32]],
  ["date", [12, 12]],
  ["date-time", [21, 32]],
]);

/** The server counts nothing for the length of a map's keys. */
const KEY: Shape = { size: 0, part: () => undefined };

/** The most characters in each part of a resource's name. */
const NAME_LENGTHS = new Map([
  ["name", 253],
  ["generateName", 252],
]);

/** With `boundsNames`, a resource's name counts as short even where the schema sets no limit. */
export function shapeOf(schema: Schema, boundsNames = false): Shape {
  return {
    size: mostSize(schema),
    part(step) {
      if (step === "metadata" && boundsNames && visibleProperties(schema) !== schema.properties && schema.objectMeta) {
        return namesShape(schema.properties?.get("metadata"));
      }
      if (step === "@keys") return schema.values && KEY;
      const part =
        step === "@items"
          ? (schema.items ?? schema.values)
          : [...visibleProperties(schema)].find(([name]) => escapedName(name) === step)?.[1];
      return part && shapeOf(part, boundsNames);
    },
  };
}

function namesShape(declared: Schema | undefined): Shape {
  return {
    size: 0,
    part(step) {
      const most = NAME_LENGTHS.get(step);
      if (!most) return undefined;
      const length = Math.min(most, Number(declared?.properties?.get(step)?.source?.maxLength ?? most));
      return { size: length * BYTES_PER_CHARACTER, part: () => undefined };
    },
  };
}

/** How many values of this schema a request can hold. */
export function mostPerRequest(schema: Schema): number {
  return Math.floor(REQUEST_BYTES / (leastBytes(schema) + 1));
}

function mostSize({ type, format = "", items, values, source = {} }: Schema): number {
  const room = REQUEST_BYTES - 2;
  if (items) return Number(source.maxItems ?? Math.floor(room / (leastBytes(items) + 1)));
  if (values) return Number(source.maxProperties ?? Math.floor(room / (leastBytes(values) + 6)));
  if (type !== "string" && type !== "int-or-string") return 0;
  const { maxLength, enum: choices } = source;
  const fixed = FORMAT_BYTES.get(format)?.[1];
  if (fixed) return fixed;
  if (maxLength !== undefined) return Number(maxLength) * (format === "byte" ? 1 : BYTES_PER_CHARACTER);
  if (type !== "string" || format === "byte" || !choices?.length) return room;
  return choices.reduce<number>(
    (most, choice) => Math.max(most, typeof choice === "string" ? byteLength(choice) : 0),
    0,
  );
}

function leastBytes(schema: Schema): number {
  const { type, format = "", source } = schema;
  if (type === "boolean") return 4;
  if (type === "string") return FORMAT_BYTES.get(format)?.[0] ?? 2;
  if (type !== "object") return type === "array" ? 2 : 1;
  let bytes = 2;
  for (const [name, field] of visibleProperties(schema)) {
    const isSent = source?.required?.includes(name) && field.default === undefined && field.type !== "any";
    if (isSent) bytes += name.length + 4 + leastBytes(field);
  }
  return bytes;
}
