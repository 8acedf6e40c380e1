import { BOOL, DYN, INT, named, STRING, type Type } from "../../../cel/types.ts";
import { Bytes } from "../../../cel/values/bytes.ts";
import { double } from "../../../cel/values/numbers.ts";
import { Duration, parseTimestamp } from "../../../cel/values/time.ts";
import { CelError, shown, typeName, type Value } from "../../../cel/values/value.ts";
import { isObject, type Json } from "../../../kube/json.ts";
import { parseDuration } from "../../../schema/formats/duration.ts";
import { type Schema, schemaNode } from "../../../schema/node.ts";
import { asKeyedList, asSet } from "./list-types.ts";
import { escapedName } from "./names.ts";
import { type Members, SchemaObject, type View } from "./schema-object.ts";

/** Gives nothing for JSON that the schema does not allow, which an old object can hold. */
type Reader = (json: Json) => Value | undefined;

const views = new WeakMap<Schema, View>();

/** `place` names the type of an object. Objects at different places never have one type. */
export function viewOf(schema: Schema, place: string): View {
  let view = views.get(schema);
  if (!view) {
    const [type, read] = typeAndReader(schema, place);
    const wanted = schema.format ?? schema.type;
    view = {
      type,
      read: (json) =>
        json === null && schema.nullable
          ? null
          : (read(json) ?? new CelError(`invalid data: expected ${wanted}, but the value is ${shown(json)}`)),
    };
    views.set(schema, view);
  }
  return view;
}

function typeAndReader(schema: Schema, place: string): [Type | undefined, Reader] {
  switch (schema.type) {
    case "boolean":
      return [BOOL, only("bool")];
    case "integer":
      return [INT, only("int")];
    case "int-or-string":
      return [DYN, only("int", "string")];
    case "number":
      return [
        named("double"),
        (json) => (typeof json === "number" || typeof json === "bigint" ? double(Number(json)) : undefined),
      ];
    case "string":
      return stringView(schema.format);
    case "array":
      return listView(schema, place);
    case "object":
      return schema.values && typeof schema.source?.additionalProperties === "object"
        ? mapView(viewOf(schema.values, `${place}[*]`))
        : objectView(schema, place);
    default:
      return [undefined, () => new CelError("a rule cannot read a field whose schema has no type")];
  }
}

function only(...types: string[]): Reader {
  return (json) => (types.includes(typeName(json)) ? json : undefined);
}

function stringView(format: string | undefined): [Type, Reader] {
  const parsed = (type: string, parse: (text: string) => Value | undefined): [Type, Reader] => [
    named(type),
    (json) => (typeof json === "string" ? parse(json) : undefined),
  ];
  if (format === "byte") return parsed("bytes", readBytes);
  if (format === "duration") return parsed("duration", readDuration);
  if (format === "date") return parsed("timestamp", (text) => parseTimestamp(`${text}T00:00:00Z`));
  if (format === "date-time") return parsed("timestamp", (text) => parseTimestamp(text) ?? parseTimestamp(`${text}Z`));
  return [STRING, (json) => (typeof json === "string" ? json : undefined)];
}

/** The server checks base64 by the standard alphabet, but reads it by the one for URLs: `+` and `/` fail. */
function readBytes(text: string): Value | undefined {
  const isValid = text.length % 4 === 0 && /^[-\w]*={0,2}$/.test(text);
  return isValid ? new Bytes(atob(text.replaceAll("-", "+").replaceAll("_", "/"))) : undefined;
}

function readDuration(text: string): Value | undefined {
  const nanos = parseDuration(text);
  return nanos === undefined ? undefined : new Duration(nanos);
}

function listView({ items, listType, listMapKeys = [] }: Schema, place: string): [Type | undefined, Reader] {
  const item = viewOf(items ?? schemaNode("any"), `${place}[*]`);
  const keyNames = listMapKeys.map((name) => escapedName(name) ?? name);
  const read: Reader = (json) => {
    if (!Array.isArray(json)) return undefined;
    const list = json.map(item.read);
    if (listType === "set") return asSet(list, json);
    return listType === "map" ? asKeyedList(list, keyNames) : list;
  };
  return [item.type && named("list", item.type), read];
}

function mapView(values: View): [Type | undefined, Reader] {
  const members: Members = { isMap: true, viewOf: () => values, nameOf: (key) => key };
  return [values.type && named("map", STRING, values.type), objectReader(members)];
}

function objectView(schema: Schema, place: string): [Type, Reader] {
  const properties = visibleProperties(schema);
  /** From a rule's spelling to the object's. A keyword need not be escaped. */
  const names = new Map<string, string>();
  for (const name of properties.keys()) names.set(name, name).set(escapedName(name) ?? name, name);
  const members: Members = {
    isMap: false,
    nameOf: (key) => names.get(key),
    viewOf(name) {
      const property = properties.get(name);
      return property && (views.get(property) ?? viewOf(property, `${place}.${name}`));
    },
  };
  const get = (key: string): Type | undefined => {
    const name = names.get(key);
    return name === undefined || (name === key && key.includes("__")) ? undefined : members.viewOf(name)?.type;
  };
  return [
    { name: `object at ${place || "the root"}`, params: [], fields: { get, keys: () => names.keys() } },
    objectReader(members),
  ];
}

function objectReader(members: Members): Reader {
  return (json) => (isObject(json) ? new SchemaObject(json, members) : undefined);
}

/** A resource always shows `apiVersion`, `kind` and two fields of `metadata`. It shows more only if it declares all these. */
export function visibleProperties({ properties = new Map(), objectMeta }: Schema): ReadonlyMap<string, Schema> {
  if (!objectMeta) return properties;
  const metadata = properties.get("metadata")?.properties;
  const declared = [
    properties.get("apiVersion"),
    properties.get("kind"),
    metadata?.get("name"),
    metadata?.get("generateName"),
  ];
  if (declared.every((property) => property?.type === "string")) return properties;
  const text = schemaNode("string");
  const names = schemaNode("object", {
    properties: new Map([
      ["name", text],
      ["generateName", text],
    ]),
  });
  return new Map(properties).set("apiVersion", text).set("kind", text).set("metadata", names);
}
