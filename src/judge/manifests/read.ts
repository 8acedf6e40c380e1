import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { parseJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { messageOf } from "../../kube/status.ts";
import { suggest } from "../../kube/suggest.ts";
import { type DocumentText, type Position, splitDocuments, YamlError } from "../../yaml/documents.ts";
import { parseDocument } from "../../yaml/yaml.ts";
import { mayHoldSecret, scrambled } from "../secrets/recognise.ts";
import { locatorOf } from "./locate.ts";
import type { Entry, Input, Malformed, Manifest, ParsedDocument, Source } from "./manifest.ts";

const TOP_LEVEL_KEYS = new Set(["apiversion", "kind", "metadata", "spec"]);
const MENTIONS_HEADER = /\bapiVersion["']?\s*:/;

/**
 * What an input holds, one document at a time, with Lists flattened. A file in a folder is skipped when none of its
 * documents resembles a manifest. Documents that `wanted` refuses are not even parsed.
 */
export function* readManifests(
  input: Input,
  wanted?: (text: string) => boolean,
  parse = parseDocument,
): Generator<Entry> {
  const file = input.name;
  // Beside a manifest, anything else is a mistake: often the half of one that a stray `---` cut off.
  let doubtful: Entry[] | undefined = input.isInFolder || input.mayBeOther ? [] : undefined;
  let hasValues = false;
  try {
    for (const document of (!wanted && input.parsed?.()) || splitDocuments(input.read())) {
      if (wanted && !wanted(document.text)) continue;
      const { entries, isManifest, value } = readDocument(file, document, parse);
      hasValues ||= typeof value === "object" && value !== null;
      if (doubtful && !isManifest) {
        if (doubtful.length === 0) doubtful.push(...entries);
        continue;
      }
      yield* doubtful ?? [];
      doubtful = undefined;
      yield* entries;
    }
    if (doubtful && (input.isInFolder || hasValues)) yield { type: "skipped", file };
    else yield* doubtful ?? [];
  } catch (error) {
    if (error instanceof YamlError) yield malformed(file, undefined, error);
    else yield { type: "unreadable", file, problem: messageOf(error) };
  }
}

function readDocument(
  file: string,
  document: DocumentText | ParsedDocument,
  parse: typeof parseDocument,
): { entries: Iterable<Entry>; isManifest: boolean; value?: Json } {
  const duplicates: { key: string; position: Position }[] = [];
  try {
    const value =
      "json" in document
        ? parseJson(document.json)
        : parse(document, (key, position) => duplicates.push({ key, position }));
    const entries = value === null ? [] : flatten(value, { file, document, path: [] }, duplicates);
    return { entries, isManifest: resemblesManifest(value), value };
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    return {
      entries: [malformed(file, document, discreet(error, document))],
      isManifest: MENTIONS_HEADER.test(document.text),
    };
  }
}

/** A syntax error may quote the text. One that reads the same for other words does not. */
function discreet(error: YamlError, { text, line }: DocumentText): Pick<YamlError, "problem" | "position"> {
  if (!mayHoldSecret(text)) return error;
  try {
    parseDocument({ text: scrambled(text), line });
  } catch (other) {
    if (other instanceof YamlError && other.problem === error.problem) return error;
  }
  return { problem: "kubectl cannot read this, which may be part of a Secret: quote it", position: error.position };
}

/** One of these keys is not enough: Chart.yaml has an `apiVersion`, and many a values.yaml has a `kind`. */
function resemblesManifest(value: Json): boolean {
  if (Array.isArray(value)) return value.some(resemblesManifest);
  if (!isObject(value)) return false;
  if (typeof value.apiVersion === "string" && value.apiVersion.startsWith("kustomize.config.k8s.io/")) return false;
  return Object.keys(value).filter((key) => TOP_LEVEL_KEYS.has(key.toLowerCase())).length >= 2;
}

function* flatten(value: Json, source: Source, duplicates: Manifest["duplicates"]): Generator<Entry> {
  const problem = headerProblem(value) ?? listProblem(value as KubeObject, source);
  if (problem) {
    const { file, document, path } = source;
    yield malformed(file, document, { problem, position: locatorOf(document)(path) });
    return;
  }
  const object = value as KubeObject;
  const { items } = object;
  if (!object.kind.endsWith("List") || !Array.isArray(items)) {
    yield { type: "manifest", ...source, object, duplicates };
    return;
  }
  // The API server leaves the header out of the items of a list such as PodList.
  const header = object.kind === "List" ? {} : { apiVersion: object.apiVersion, kind: object.kind.slice(0, -4) };
  for (const [index, item] of items.entries()) {
    const whole = isObject(item) && !item.kind && !item.apiVersion ? { ...item, ...header } : item;
    yield* flatten(whole, { ...source, path: [...source.path, "items", index] }, index === 0 ? duplicates : []);
  }
}

function headerProblem(value: Json): string | undefined {
  if (Array.isArray(value)) return 'expected an object, not a list: put several in a List, or "---" between them';
  if (!isObject(value)) return "expected an object with apiVersion and kind";
  const problems = ["apiVersion", "kind"].flatMap((key) => keyProblem(value, key) ?? []);
  return problems.length > 0 ? problems.join(", and ") : undefined;
}

function listProblem({ kind, items }: KubeObject, { path }: Source): string | undefined {
  if (kind !== "List") return undefined;
  if (path.length > 0) return "kubectl does not read a List inside a List";
  return Array.isArray(items) ? undefined : "a List needs a list of items, if only []";
}

function keyProblem(object: JsonObject, key: string): string | undefined {
  if (object[key]) return typeof object[key] === "string" ? undefined : `${key} must be a string`;
  const slip = suggest(key, Object.keys(object));
  return `${key} is not set${slip ? ` (is "${slip}" misspelt?)` : ""}`;
}

function malformed(
  file: string,
  document: DocumentText | undefined,
  { problem, position }: Pick<YamlError, "problem" | "position">,
): Malformed {
  return { type: "malformed", file, document, position, problem };
}
