import { isObject, type Json } from "../kube/json.ts";
import { stringifyJson } from "../kube/json-text.ts";

const ESCAPED = /[<>&\u2028\u2029]/g;

/** JSON as Go writes it, for text that is compared or stored as it is: keys are sorted, and HTML is escaped. */
export function goJson(value: Json): string {
  return sortedJson(value).replace(ESCAPED, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function sortedJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson)}]`;
  if (!isObject(value)) return stringifyJson(value);
  const names = Object.keys(value).filter((name) => value[name] !== undefined);
  return `{${names.sort().map((name) => `${JSON.stringify(name)}:${sortedJson(value[name] as Json)}`)}}`;
}
