import { type AliasEvent, EVENT_ID, type Event, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { copy, isObject, type Json, type JsonObject, setKey } from "../kube/json.ts";
import { type DocumentText, type Position, positionAt, YamlError } from "./documents.ts";
import { isFlow, NOWHERE, type NodeEvent, startOf, textOf } from "./events.ts";
import { readPlain } from "./scalars.ts";
import { MAX_YAML_DEPTH, parseSyntax, TEMPLATE, TOO_DEEP } from "./syntax.ts";

/** Told of a key that a map repeats. Its last value counts. */
export type DuplicateListener = (key: string, position: Position) => void;

interface Anchored {
  readonly value: Json;
  /** About the length of the value as JSON. */
  readonly size: number;
  readonly height: number;
}

const TAGGED_TYPES = new Map([
  ["!!null", (value: Json): boolean => value === null],
  ["!!bool", (value: Json): boolean => typeof value === "boolean"],
  ["!!int", (value: Json): boolean => typeof value === "bigint" || Number.isInteger(value)],
  ["!!float", (value: Json): boolean => typeof value === "bigint" || typeof value === "number"],
]);
/** How many a listener is told of in one document. Finding each one's line takes a pass over the text. */
const MAX_DUPLICATES = 100;
/** What aliases may add to a document: more than the 3 MiB that an object can have. */
const MAX_ALIASED_SIZE = 4 * 1024 * 1024;

/** Turns a document's syntax into the JSON that kubectl would send. */
export class ValueReader {
  readonly #document: DocumentText;
  readonly #text: string;
  readonly #events: readonly Event[];
  readonly #onDuplicate: DuplicateListener | undefined;
  /** An anchor has no value while its own node is being read. */
  readonly #anchors = new Map<string, Anchored | undefined>();
  /** The first event opens the document. */
  #next = 1;
  #size = 0;
  #aliasedSize = 0;
  #deepest = 0;
  #duplicates = 0;

  constructor(document: DocumentText, onDuplicate?: DuplicateListener) {
    this.#document = document;
    ({ text: this.#text, events: this.#events } = parseSyntax(document));
    this.#onDuplicate = onDuplicate;
  }

  read(): Json {
    return this.#events.length === 0 ? null : this.#node(0);
  }

  #node(depth: number): Json {
    const event = this.#events[this.#next++] as NodeEvent;
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event, depth);
    if (event.anchorStart === NOWHERE) return this.#content(event, depth);
    const name = this.#text.slice(event.anchorStart, event.anchorEnd);
    if (!/^[\w-]+$/.test(name))
      throw this.#fault(event.anchorStart - 1, "an anchor's name has letters, digits, - and _");
    const [sizeBefore, deepestBefore] = [this.#size, this.#deepest];
    this.#anchors.set(name, undefined);
    this.#deepest = depth;
    const value = this.#content(event, depth);
    // An anchor of the same name inside this one came later, and so wins.
    const anchored = { value, size: this.#size - sizeBefore, height: this.#deepest - depth };
    this.#anchors.set(name, this.#anchors.get(name) ?? anchored);
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return value;
  }

  #content(event: Exclude<NodeEvent, AliasEvent>, depth: number): Json {
    this.#size += 3;
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event);
    this.#reach(event, depth + 1);
    const value = event.type === EVENT_ID.MAPPING ? this.#map(depth + 1) : this.#list(depth + 1);
    this.#next++;
    return value;
  }

  /** The next node of the list or map that is being read, if it has one more. */
  #peek(): NodeEvent | undefined {
    const event = this.#events[this.#next] as Event;
    return event.type === EVENT_ID.POP ? undefined : (event as NodeEvent);
  }

  #alias(event: AliasEvent, depth: number): Json {
    const name = this.#text.slice(event.anchorStart, event.anchorEnd);
    const anchored = this.#anchors.get(name);
    if (!anchored) {
      const problem = this.#anchors.has(name) ? "is inside its own anchor" : "has no anchor before it";
      throw this.#fault(startOf(event), `the alias ${problem}; to write text that starts with "*", quote it`);
    }
    this.#size += anchored.size;
    this.#aliasedSize += anchored.size;
    if (this.#aliasedSize > MAX_ALIASED_SIZE)
      throw this.#fault(startOf(event), "the aliases expand to more than 4 MiB");
    this.#reach(event, depth + anchored.height);
    return copy(anchored.value);
  }

  #list(depth: number): Json[] {
    const items: Json[] = [];
    while (this.#peek()) items.push(this.#node(depth));
    return items;
  }

  #map(depth: number): JsonObject {
    const map: JsonObject = {};
    // Overriding a merged key is what merging is for, so it is no duplicate.
    let merged: Set<string> | undefined;
    for (let key = this.#peek(); key; key = this.#peek()) {
      const name = this.#key(key, depth);
      if (name === "<<" && this.#isMergeKey(key)) {
        merged ??= new Set();
        for (const name of this.#merge(map, key, this.#node(depth - 1))) merged.add(name);
        continue;
      }
      if (Object.hasOwn(map, name) && !merged?.delete(name)) this.#duplicate(name, key);
      setKey(map, name, this.#node(depth));
    }
    return map;
  }

  #duplicate(name: string, key: NodeEvent): void {
    if (this.#duplicates++ < MAX_DUPLICATES) this.#onDuplicate?.(name, this.#position(startOf(key)));
  }

  #isMergeKey(key: NodeEvent): boolean {
    if (key.type !== EVENT_ID.SCALAR) return false;
    return key.tagStart === NOWHERE ? key.style === SCALAR_STYLE.PLAIN : this.#tagOf(key) === "!!merge";
  }

  /** Unlike the YAML specification, kubectl lets a merge replace the keys before it. In a list, the first wins. */
  #merge(map: JsonObject, key: NodeEvent, value: Json): string[] {
    return (Array.isArray(value) ? value.toReversed() : [value]).flatMap((source) => {
      if (!isObject(source)) throw this.#fault(startOf(key), '"<<" merges a map, or a list of maps');
      for (const name in source) setKey(map, name, source[name]);
      return Object.keys(source);
    });
  }

  #key(event: NodeEvent, depth: number): string {
    const key = this.#node(depth);
    if (typeof key === "string") return key;
    if (typeof key !== "object") return String(key);
    if (key === null) throw this.#fault(startOf(event), "a key cannot be null or empty: quote it");
    const isTemplate = event.type === EVENT_ID.MAPPING && isFlow(event);
    throw this.#fault(startOf(event), isTemplate ? TEMPLATE : "a key must be plain text");
  }

  #scalar(event: ScalarEvent): Json {
    const source = textOf(this.#text, event);
    this.#size += source.length;
    if (event.tagStart !== NOWHERE) return this.#tagged(event, source);
    return event.style === SCALAR_STYLE.PLAIN ? this.#plain(event, source) : source;
  }

  #plain(event: ScalarEvent, source: string): Json {
    const value = readPlain(source);
    if (typeof value !== "number" || Number.isFinite(value)) return value;
    throw this.#fault(startOf(event), `JSON has no ${source}: quote it`);
  }

  #tagged(event: ScalarEvent, source: string): Json {
    const tag = this.#tagOf(event);
    if (tag === "!!binary") return this.#binary(event, source);
    const fitsTag = TAGGED_TYPES.get(tag);
    if (!fitsTag) return source;
    const value = this.#plain(event, source);
    if (!fitsTag(value)) throw this.#fault(startOf(event), `the value is not a ${tag}`);
    return value;
  }

  #tagOf({ tagStart, tagEnd }: ScalarEvent): string {
    return this.#text.slice(tagStart, tagEnd).replace(/^!<tag:yaml\.org,2002:(.*)>$/, "!!$1");
  }

  #binary(event: ScalarEvent, source: string): string {
    try {
      return new TextDecoder().decode(Uint8Array.from(atob(source), (char) => char.charCodeAt(0)));
    } catch {
      throw this.#fault(startOf(event), "a !!binary value must be base64");
    }
  }

  #reach(event: NodeEvent, depth: number): void {
    if (depth > MAX_YAML_DEPTH) throw this.#fault(startOf(event), TOO_DEEP);
    if (depth > this.#deepest) this.#deepest = depth;
  }

  /** What was left out has no place of its own, so the node before it stands in. */
  #position(offset: number): Position {
    if (offset !== NOWHERE) return positionAt(this.#document, offset);
    const starts = this.#events
      .slice(1, this.#next)
      .map((event) => (event.type === EVENT_ID.POP ? 0 : startOf(event as NodeEvent)));
    return positionAt(this.#document, starts.findLast((start) => start > 0) ?? 0);
  }

  #fault(offset: number, problem: string): YamlError {
    return new YamlError(problem, this.#position(offset));
  }
}
