import type { Json } from "../kube/json.ts";
import { stringifyJson, unicodeEscape } from "../kube/json-text.ts";
import { keptByKey } from "./by-key.ts";

const ESCAPED = /[<>&\u2028\u2029]/g;
const MAY_NEED_ESCAPE = /[^ !#-%'-;=?-[\]-~]/;
const FEW_KEYS = 24;

// `join` gives one flat string, where `+` would leave pieces to be gathered at each use.
const memberStart = /* @__PURE__ */ keptByKey((name) => [quoted(name), ":"].join(""));

/** JSON as Go writes it, for text that is compared or stored as it is: keys are sorted, and HTML is escaped. */
export function goJson(value: Json): string {
  return appended("", value);
}

function appended(start: string, value: Json): string {
  if (typeof value === "string") return start + quoted(value);
  if (typeof value !== "object" || value === null)
    return start + (typeof value === "number" ? stringifyJson(value) : String(value));
  const isList = Array.isArray(value);
  let text = start + (isList ? "[" : "{");
  let comma = "";
  if (isList) {
    for (const item of value) {
      text = appended(text + comma, item);
      comma = ",";
    }
    return `${text}]`;
  }
  for (const name of sorted(Object.keys(value))) {
    const field = value[name];
    if (field === undefined) continue;
    text = appended(text + comma + memberStart(name), field);
    comma = ",";
  }
  return `${text}}`;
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
  return MAY_NEED_ESCAPE.test(text) ? JSON.stringify(text).replace(ESCAPED, unicodeEscape) : `"${text}"`;
}
