import { getKey, isObject, type Json } from "../kube/json.ts";
import { stringifyJson } from "../kube/json-text.ts";
import type { Schema } from "./node.ts";

/** What tells an item of a set or map list from the others, as a value for a `Map`. A key left out has its default. */
export function itemKey(list: Schema, item: Json): unknown {
  const names = list.listType === "map" ? list.listMapKeys : undefined;
  if (!names) return identity(item);
  if (names.length === 1) return identity(keyField(list, item, names[0] as string));
  return names.map((name) => canonicalText(keyField(list, item, name))).join();
}

export function keyField(list: Schema, item: Json, name: string): Json | undefined {
  if (!isObject(item)) return undefined;
  const value = getKey(item, name);
  return value === undefined ? list.items?.properties?.get(name)?.default : value;
}

function identity(value: Json | undefined): unknown {
  if (typeof value === "object" && value !== null) return `\0${canonicalText(value)}`;
  return typeof value === "string" && value.startsWith("\0") ? `\0${value}` : value;
}

function canonicalText(value: Json | undefined): string {
  if (value === undefined) return "";
  if (Array.isArray(value)) return `[${value.map(canonicalText)}]`;
  if (!isObject(value)) return stringifyJson(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonicalText(value[name])}`)}}`;
}
