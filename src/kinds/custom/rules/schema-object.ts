import type { Type } from "../../../cel/types.ts";
import { equals } from "../../../cel/values/compare.ts";
import { BoxedMap, isMap, mapGet, mapKeys, mapSize } from "../../../cel/values/maps.ts";
import { descend } from "../../../cel/values/meter.ts";
import { type CelError, type List, noOverload, type Value } from "../../../cel/values/value.ts";
import { getKey, type Json, type JsonObject } from "../../../kube/json.ts";
import { escapedName } from "./names.ts";

/** How rules see the values at one node of a schema. */
export interface View {
  /** Absent if the schema does not say what the values are: then no rule can select them. */
  readonly type: Type | undefined;
  read(json: Json): Value;
}

/** What a schema says of an object's fields, or of a map's entries. */
export interface Members {
  readonly isMap: boolean;
  /** The name in the object, for a key as a rule spells it. */
  nameOf(key: string): string | undefined;
  viewOf(name: string): View | undefined;
}

/** An object or a map of a custom resource. Its members take their schema's types as they are read. */
export class SchemaObject extends BoxedMap {
  readonly json: JsonObject;
  readonly #members: Members;
  /** Members that took work to read, as a loop may ask for them again and again. */
  #read: Map<string, Value> | undefined;
  #size: number | undefined;

  constructor(json: JsonObject, members: Members) {
    super();
    this.json = json;
    this.#members = members;
  }

  /** A field that is null is absent. An entry that is null is not. */
  get(key: Value): Value | undefined {
    const name = typeof key === "string" ? this.#members.nameOf(key) : undefined;
    if (name === undefined) return undefined;
    const json = getKey(this.json, name);
    if (json === undefined || (json === null && !this.#members.isMap)) return undefined;
    let value = this.#read?.get(name);
    if (value === undefined) {
      value = this.#members.viewOf(name)?.read(json);
      if (typeof value === "object" && value !== null) (this.#read ??= new Map()).set(name, value);
    }
    return value;
  }

  keys(): List {
    const names = mapKeys(this.json) as string[];
    if (this.#members.isMap) return names;
    return names.filter((name) => this.#members.viewOf(name)).map((name) => escapedName(name) ?? name);
  }

  /** With the fields that no rule can read. */
  override get size(): number {
    return (this.#size ??= mapSize(this.json));
  }

  /** Fields that the schema only preserves are compared too, but only where both sides have them. */
  override equals(other: Value, depth: number): boolean | CelError {
    if (!isMap(other)) return noOverload("==", this, other);
    if (this.size !== mapSize(other)) return false;
    descend(depth, this.size);
    for (const name of mapKeys(this.json) as string[]) {
      const view = this.#members.viewOf(name);
      const isTyped = view?.type !== undefined || !(other instanceof SchemaObject);
      const mine = isTyped ? this.get(name) : getKey(this.json, name);
      const theirs = isTyped ? mapGet(other, name) : getKey(other.json, name);
      if (mine === theirs || (!view && theirs === undefined)) continue;
      const result = mine !== undefined && theirs !== undefined && equals(mine, theirs, depth + 1);
      if (result !== true) return result;
    }
    return true;
  }
}
