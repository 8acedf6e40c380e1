import { type Alias, isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from "yaml";
import { copy, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";
import { type DocumentText, type Position, positionAt, YamlError } from "./documents.ts";
import { readPlain } from "./scalars.ts";
import { MAX_YAML_DEPTH, TOO_DEEP } from "./tokens.ts";
import { parseTree, TEMPLATE, type Tree } from "./tree.ts";

/** Told of a key that a map repeats. Its last value counts. */
export type DuplicateListener = (key: string, position: Position) => void;

interface Anchored {
  readonly value: Json;
  /** About the length of the value as JSON. */
  readonly size: number;
  readonly height: number;
}

const TAG = "tag:yaml.org,2002:";
const TAGGED_TYPES = new Map([
  [`${TAG}null`, (value: Json): boolean => value === null],
  [`${TAG}bool`, (value: Json): boolean => typeof value === "boolean"],
  [`${TAG}int`, (value: Json): boolean => typeof value === "bigint" || Number.isInteger(value)],
  [`${TAG}float`, (value: Json): boolean => typeof value === "bigint" || typeof value === "number"],
]);
/** What aliases may add to a document: more than the 3 MiB that an object can have. */
const MAX_ALIASED_SIZE = 4 * 1024 * 1024;

/** Turns a document's syntax into the JSON that kubectl would send. */
export class ValueReader {
  readonly #document: DocumentText;
  readonly #tree: Tree;
  readonly #onDuplicate: DuplicateListener | undefined;
  /** An anchor has no value while its own node is being read. */
  readonly #anchors = new Map<string, Anchored | undefined>();
  #size = 0;
  #aliasedSize = 0;
  #deepest = 0;

  constructor(document: DocumentText, onDuplicate?: DuplicateListener) {
    this.#document = document;
    this.#tree = parseTree(document);
    this.#onDuplicate = onDuplicate;
  }

  read(): Json {
    return this.#node(this.#tree.root, 0);
  }

  #node(node: ParsedNode | null, depth: number): Json {
    if (node === null) return null;
    if (isAlias(node)) return this.#alias(node, depth);
    if (!node.anchor) return this.#content(node, depth);
    const [sizeBefore, deepestBefore] = [this.#size, this.#deepest];
    this.#anchors.set(node.anchor, undefined);
    this.#deepest = depth;
    const value = this.#content(node, depth);
    // An anchor of the same name inside this one came later, and so wins.
    const anchored = { value, size: this.#size - sizeBefore, height: this.#deepest - depth };
    this.#anchors.set(node.anchor, this.#anchors.get(node.anchor) ?? anchored);
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return value;
  }

  #content(node: Exclude<ParsedNode, Alias>, depth: number): Json {
    this.#size += 3;
    if (isScalar(node)) return this.#scalar(node);
    this.#reach(node, depth + 1);
    if (!isSeq(node)) return this.#map(node, depth + 1);
    return node.items.map((item) => this.#node(item as ParsedNode, depth + 1));
  }

  #alias(node: Alias.Parsed, depth: number): Json {
    const anchored = this.#anchors.get(node.source);
    if (!anchored) {
      const problem = this.#anchors.has(node.source) ? "is inside its own anchor" : "has no anchor before it";
      throw this.#fault(node, `the alias ${problem}; to write text that starts with "*", quote it`);
    }
    this.#size += anchored.size;
    this.#aliasedSize += anchored.size;
    if (this.#aliasedSize > MAX_ALIASED_SIZE) throw this.#fault(node, "the aliases expand to more than 4 MiB");
    this.#reach(node, depth + anchored.height);
    return copy(anchored.value);
  }

  #map(node: YAMLMap.Parsed, depth: number): JsonObject {
    const map: JsonObject = {};
    // Overriding a merged key is what merging is for, so it is no duplicate.
    let merged: Set<string> | undefined;
    for (const { key, value } of node.items) {
      if (isMergeKey(key)) {
        merged ??= new Set();
        for (const name of this.#merge(map, key, this.#node(value, depth - 1))) merged.add(name);
        continue;
      }
      const name = this.#key(key, depth);
      if (Object.hasOwn(map, name) && !merged?.delete(name)) this.#onDuplicate?.(name, this.#position(key));
      setKey(map, name, this.#node(value, depth));
    }
    return map;
  }

  /** Unlike the YAML specification, kubectl lets a merge replace the keys before it. In a list, the first wins. */
  #merge(map: JsonObject, key: ParsedNode, value: Json): string[] {
    return (Array.isArray(value) ? value.toReversed() : [value]).flatMap((source) => {
      if (!isObject(source)) throw this.#fault(key, '"<<" merges a map, or a list of maps');
      for (const name in source) setKey(map, name, source[name]);
      return Object.keys(source);
    });
  }

  #key(node: ParsedNode, depth: number): string {
    const key = this.#node(node, depth);
    if (typeof key !== "object") return String(key);
    if (key === null) throw this.#fault(node, "a key cannot be null or empty: quote it");
    const isTemplate = isMap(node) && node.flow;
    throw this.#fault(node, isTemplate ? TEMPLATE : "a key must be plain text");
  }

  #scalar(node: Scalar.Parsed): Json {
    const { source, tag } = node;
    this.#size += source.length;
    if (tag === `${TAG}binary`) return this.#binary(node);
    const fitsTag = tag === undefined ? undefined : TAGGED_TYPES.get(tag);
    if (!fitsTag && (tag !== undefined || node.type !== "PLAIN")) return source;
    const value = readPlain(source);
    if (fitsTag?.(value) === false) throw this.#fault(node, `the value is not a ${tag?.replace(TAG, "!!")}`);
    if (typeof value !== "number" || Number.isFinite(value)) return value;
    throw this.#fault(node, `JSON has no ${source}: quote it`);
  }

  #binary(node: Scalar.Parsed): string {
    try {
      return new TextDecoder().decode(Uint8Array.from(atob(node.source), (char) => char.charCodeAt(0)));
    } catch {
      throw this.#fault(node, "a !!binary value must be base64");
    }
  }

  #reach(node: ParsedNode, depth: number): void {
    if (depth > MAX_YAML_DEPTH) throw this.#fault(node, TOO_DEEP);
    if (depth > this.#deepest) this.#deepest = depth;
  }

  #position(node: ParsedNode): Position {
    return positionAt(this.#document, this.#tree.originalOffset(node.range[0]));
  }

  #fault(node: ParsedNode, problem: string): YamlError {
    return new YamlError(problem, this.#position(node));
  }
}

function isMergeKey(key: unknown): boolean {
  return isScalar(key) && key.source === "<<" && (key.tag ? key.tag === `${TAG}merge` : key.type === "PLAIN");
}
