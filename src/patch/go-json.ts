import type { Json } from "../kube/json.ts";
import { stringifyJson, unicodeEscape } from "../kube/json-text.ts";

const ESCAPED = /[<>&\u2028\u2029]/g;
const FEW_KEYS = 24;

/** JSON as Go writes it, for text that is compared or stored as it is: keys are sorted, and HTML is escaped. */
export function goJson(value: Json): string {
  return sortedJson(value).replace(ESCAPED, unicodeEscape);
}

function sortedJson(value: Json): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value !== "object" || value === null)
    return typeof value === "number" ? stringifyJson(value) : String(value);
  let members = "";
  if (Array.isArray(value)) {
    for (const item of value) members += `${members && ","}${sortedJson(item)}`;
    return `[${members}]`;
  }
  for (const name of sorted(Object.keys(value))) {
    const field = value[name];
    if (field !== undefined) members += `${members && ","}${quoted(name)}:${sortedJson(field)}`;
  }
  return `{${members}}`;
}

/** `sort` sets up a kilobyte of state, which is most of its cost for the few keys that an object usually has. */
function sorted(names: string[]): string[] {
  if (names.length > FEW_KEYS) return names.sort();
  for (let next = 1; next < names.length; next++) {
    const name = names[next] as string;
    let at = next;
    for (; at > 0 && (names[at - 1] as string) > name; at--) names[at] = names[at - 1] as string;
    names[at] = name;
  }
  return names;
}

/** Most text needs no escape, and finding that out costs far less than a call of `JSON.stringify`. */
function quoted(text: string): string {
  return /[^ !#-[\]-~]/.test(text) ? JSON.stringify(text) : `"${text}"`;
}
