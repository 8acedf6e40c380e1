// A message may quote a Secret cut, decoded or escaped, so no search for its values would find them. Instead the write
// is judged again with other values, and a report shows only what comes out the same.
import type { ClusterReader } from "../../cluster/reader.ts";
import { after } from "../../kube/awaitable.ts";
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { LAST_APPLIED } from "../../patch/last-applied.ts";
import type { Judgement, Venue } from "../judgement.ts";
import { isSecret, scrambled } from "./recognise.ts";

const PUBLIC_FIELDS = new Set(["apiVersion", "kind", "metadata", "type", "immutable"]);
const PLAIN_KEY = /^[\w./-]{1,253}$/;
const JSON_VALUE = /("(?:[^"\\]|\\.)*")(\s*:)?|\d+/g;

export function touchesSecret({ object, findings, trace, podTrace = [] }: Judgement): boolean {
  return isSecret(object) || [...findings, ...trace, ...podTrace].some(({ touchedSecret }) => touchedSecret);
}

/** A Secret of the same form with other contents. Any other object is left as it is. */
export function decoyOf(object: KubeObject): KubeObject {
  if (!isSecret(object)) return object;
  return mapEntries(object as JsonObject, (key, value) => {
    if (!PUBLIC_FIELDS.has(key)) return disguised(value, key === "data" ? otherBase64 : otherText);
    if (key !== "metadata" || !isObject(value) || !isObject(value.annotations)) return value;
    const annotations = mapEntries(value.annotations, (name, text) =>
      name === LAST_APPLIED ? disguised(text, otherText) : text,
    );
    return { ...value, annotations };
  }) as KubeObject;
}

/** The same venue, with a decoy for each Secret that is looked up. */
export function decoyVenue({ reader, ...venue }: Venue): Venue {
  const decoys: ClusterReader = {
    get: (...args) => after(reader.get(...args), (found) => found && decoyOf(found)),
    list: (...args) => after(reader.list(...args), (all) => all.map(decoyOf)),
  };
  return { ...venue, reader: decoys, isBrief: false };
}

/** A slip such as `{password:x}` turns a value into a key, which then has no value or is no proper key. */
function mapEntries(object: JsonObject, change: (key: string, value: Json) => Json): JsonObject {
  const entries = Object.entries(object).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const isSuspect = !PLAIN_KEY.test(key) || (value === null && !PUBLIC_FIELDS.has(key));
    return [[isSuspect ? scrambled(key) : key, change(key, value)]];
  });
  return Object.fromEntries(entries);
}

function disguised(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (typeof value === "number" || typeof value === "bigint") return Number(scrambled(String(value))) || 1;
  if (Array.isArray(value)) return value.map((item) => disguised(item, change));
  return isObject(value) ? mapEntries(value, (_key, item) => disguised(item, change)) : value;
}

/** JSON keeps its keys, so that a registry's credentials can still be read. */
function otherText(text: string): string {
  const other = text.startsWith("{")
    ? text.replace(JSON_VALUE, (token, _text, colon) => (colon ? token : scrambled(token.replace(/\\./g, "xx"))))
    : text;
  if (other !== text && isJson(other)) return other;
  return scrambled(text) === text ? "x".repeat(text.length) : scrambled(text);
}

function otherBase64(text: string): string {
  try {
    return btoa(otherText(atob(text)));
  } catch {
    return scrambled(text);
  }
}

function isJson(text: string): boolean {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
}
