import { Bytes } from "../../cel/values/bytes.ts";
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";

const HIDDEN = "(hidden)";

// Anything shorter would match by chance, all over a message.
const SHORTEST_HIDDEN = 4;
const SECRET_FIELD = /^(?:data|stringData)\b|last-applied-configuration/;

/** Keeps one object's secret values out of all that is said about it. */
export interface Screen {
  text(text: string): string;
  value(field: string, value: Json): Json;
}

const OPEN: Screen = { text: (text) => text, value: (_field, value) => value };

/** Also takes a Secret with a slip in its kind. */
export function isSecret({ kind, stringData }: KubeObject): boolean {
  return /^secrets?$/i.test(kind) || stringData !== undefined;
}

/** For text that could not be read, or that holds several objects. */
export function mayHoldSecret(text: string): boolean {
  return /\bkind["']?\s*:\s*["']?secret|stringData|^["']?data\b/im.test(text);
}

/** `versions` are the object as sent and as stored. */
export function screenFor(...versions: (KubeObject | undefined)[]): Screen {
  const secrets = versions.filter((object) => object && isSecret(object)) as JsonObject[];
  if (secrets.length === 0) return OPEN;
  const values = secrets
    .flatMap(({ data, stringData }) => [
      ...leaves(data).flatMap((value) => [value, fromBase64(value)]),
      ...leaves(stringData).flatMap((value) => [value, btoa(Bytes.of(value).octets)]),
    ])
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .filter((value) => value.length >= SHORTEST_HIDDEN)
    .sort((a, b) => b.length - a.length);
  const text = (text: string): string => values.reduce((shown, value) => shown.replaceAll(value, HIDDEN), text);
  return {
    text,
    value: (field, value) =>
      SECRET_FIELD.test(field) || leaves(value).some((leaf) => text(leaf) !== leaf) ? HIDDEN : value,
  };
}

function fromBase64(text: string): string {
  try {
    return atob(text);
  } catch {
    return text;
  }
}

function leaves(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return isObject(value) || Array.isArray(value) ? Object.values(value).flatMap(leaves) : [String(value)];
}
