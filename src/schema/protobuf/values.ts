import { base64Encode } from "@bufbuild/protobuf/wire";
import { type Json, type JsonObject, MAX_DEPTH, setKey } from "../../kube/json.ts";
import { parseJson } from "../../kube/json-text.ts";
import type { Schema } from "../node.ts";
import { structOf } from "../unpack.ts";
import {
  asBytes,
  asDouble,
  asInteger,
  asMessage,
  asText,
  type Message,
  ProtobufError,
  unpacked,
  type WireValue,
} from "./message.ts";

/** A struct's fields by number. An embedded struct has a number too, and a layout of its own. */
type Layout = Map<number, { readonly name: string; readonly schema: Schema } | Layout>;

/** The keys and indexes that lead to the value being read. A failure leaves them in place, to be reported. */
export type Path = (string | number)[];

const layouts = new WeakMap<Schema, Layout>();
// Go's zero time, in seconds from 1970, and the last that RFC 3339 can spell.
const FIRST_SECOND = -62_135_596_800n;
const LAST_SECOND = 253_402_300_799n;

/** The fields that were sent, under their JSON names. Unknown ones are skipped, as on the server. */
export function readStruct(schema: Schema, message: Message, path: Path): JsonObject {
  const object: JsonObject = {};
  const readFields = (layout: Layout, fields: Message): void => {
    for (const [number, values] of fields) {
      const field = layout.get(number);
      if (field instanceof Map) readFields(field, asMessage(values));
      else if (field) object[field.name] = readAt(field.name, field.schema, values, path);
    }
  };
  readFields(layoutOf(schema), message);
  return object;
}

export function hasFieldNumbers(schema: Schema): boolean {
  return layoutOf(schema).size > 0;
}

function layoutOf(schema: Schema): Layout {
  const known = layouts.get(schema);
  if (known) return known;
  const numbers = structOf(schema)?.numbers?.split(",") ?? [];
  const root: Layout = new Map();
  for (const [index, [name, field]] of [...(schema.properties ?? [])].entries()) {
    if (!numbers[index]) continue;
    const steps = numbers[index].split(".").map(Number);
    let layout = root;
    for (const step of steps.slice(0, -1)) {
      if (!layout.has(step)) layout.set(step, new Map());
      layout = layout.get(step) as Layout;
    }
    layout.set(steps.at(-1) as number, { name, schema: field });
  }
  layouts.set(schema, root);
  return root;
}

function readAt(key: string | number, schema: Schema, values: readonly WireValue[] | undefined, path: Path): Json {
  if (path.push(key) > MAX_DEPTH) throw new ProtobufError(`it nests more than ${MAX_DEPTH} levels deep`);
  const value = readValue(schema, values, path);
  path.pop();
  return value;
}

function readValue(schema: Schema, values: readonly WireValue[] | undefined, path: Path): Json {
  switch (schema.type) {
    case "string":
      return asText(values);
    case "bytes":
      return base64Encode(asBytes(values));
    case "boolean":
      return asInteger(values) !== 0n;
    case "integer":
      return BigInt.asIntN(schema.format === "int32" ? 32 : 64, asInteger(values));
    case "number":
      return asDouble(values);
    case "array":
      return readList(schema.items as Schema, values, path);
    case "object":
      return schema.values ? readMap(schema.values, values, path) : readStruct(schema, asMessage(values), path);
    case "quantity":
      return asText(asMessage(values).get(1)) || "0";
    case "int-or-string":
      return readIntOrString(asMessage(values));
    case "time":
    case "micro-time":
      return readTime(asMessage(values));
    case "any":
      return schema.whenObject ? readSchemaOrOther(schema, asMessage(values), path) : readRawJson(asMessage(values));
  }
}

function readList(items: Schema, values: readonly WireValue[] = [], path: Path): Json[] {
  const each = items.type === "integer" || items.type === "boolean" ? unpacked(values) : values;
  return each.map((value, index) => readAt(index, items, [value], path));
}

/** A map is a list of entries. An entry's value cannot be a list, so a message stands around that. */
function readMap(schema: Schema, entries: readonly WireValue[] = [], path: Path): JsonObject {
  const map: JsonObject = {};
  for (const value of entries) {
    const entry = asMessage([value]);
    const key = asText(entry.get(1));
    const values = schema.type === "array" ? asMessage(entry.get(2)).get(1) : entry.get(2);
    setKey(map, key, readAt(key, schema, values, path));
  }
  return map;
}

function readIntOrString(message: Message): Json {
  const isString = asInteger(message.get(1)) !== 0n;
  return isString ? asText(message.get(3)) : BigInt.asIntN(32, asInteger(message.get(2)));
}

function readTime(message: Message): Json {
  const seconds = asInteger(message.get(1));
  const nanoseconds = asInteger(message.get(2));
  if (message.size === 0 || seconds === FIRST_SECOND) return null;
  if (seconds < FIRST_SECOND || seconds > LAST_SECOND || nanoseconds < 0n || nanoseconds > 999_999_999n) {
    throw new ProtobufError("expected a time in the years 1 to 9999");
  }
  const microseconds = String(nanoseconds / 1000n).padStart(6, "0");
  return `${new Date(Number(seconds) * 1000).toISOString().slice(0, 19)}.${microseconds}Z`;
}

/** RawExtension, FieldsV1 and a CRD's defaults all hold JSON text. */
function readRawJson(message: Message): Json {
  const text = asText(message.get(1));
  try {
    return text === "" ? null : parseJson(text);
  } catch (cause) {
    throw new ProtobufError("expected JSON", { cause });
  }
}

/** In a CRD: `additionalProperties` is a schema or a boolean, and `items` and `dependencies` a schema or a list. */
function readSchemaOrOther({ whenObject, items }: Schema, message: Message, path: Path): Json {
  if (items && message.has(2)) return readList(items, message.get(2), path);
  const schema = message.get(items ? 1 : 2);
  if (schema) return readStruct(whenObject as Schema, asMessage(schema), path);
  return items ? null : asInteger(message.get(1)) !== 0n;
}
