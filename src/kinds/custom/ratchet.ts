import type { PathStep } from "../../kube/field-errors.ts";
import { equal, getKey, isObject, type Json } from "../../kube/json.ts";
import { itemKey } from "../../schema/list-keys.ts";
import type { Schema } from "../../schema/node.ts";

/** A value of an updated object, with its counterpart in the old one. A fault in what did not change is forgiven. */
export class Correlation {
  readonly #schema: Schema;
  readonly #value: Json;
  readonly #old: Json;
  readonly #children = new Map<PathStep, Correlation | undefined>();
  #oldItems: Map<unknown, Json> | undefined;
  #isUnchanged: boolean | undefined;

  constructor(schema: Schema, value: Json, old: Json) {
    this.#schema = schema;
    this.#value = value;
    this.#old = old;
  }

  /** Whether the value at `path` is as it was or, if that has no counterpart, the nearest value around it that has. */
  isUnchangedAt(path: readonly PathStep[]): boolean {
    let nearest: Correlation = this;
    for (const step of path) {
      const child = nearest.#child(step);
      if (!child) break;
      nearest = child;
    }
    return nearest.#unchanged();
  }

  #unchanged(): boolean {
    this.#isUnchanged ??= this.#compare();
    return this.#isUnchanged;
  }

  /** A field that the schema does not describe has no counterpart, so it always counts as changed. */
  #compare(): boolean {
    const [value, old] = [this.#value, this.#old];
    const hasSame = (step: PathStep): boolean => {
      const child = this.#child(step);
      return child ? child.#unchanged() : false;
    };
    if (isObject(value) && isObject(old)) {
      const names = Object.keys(value);
      return names.length === Object.keys(old).length && names.every(hasSame);
    }
    if (this.#schema.listType !== "map" || !Array.isArray(value) || !Array.isArray(old)) return equal(value, old);
    return value.length === old.length && value.every((_, index) => hasSame(index));
  }

  #child(step: PathStep): Correlation | undefined {
    if (!this.#children.has(step)) {
      this.#children.set(step, typeof step === "number" ? this.#item(step) : this.#field(step));
    }
    return this.#children.get(step);
  }

  #field(name: string): Correlation | undefined {
    const { properties, values, source } = this.#schema;
    const schema = properties?.get(name) ?? (isObject(source?.additionalProperties) ? values : undefined);
    if (!schema || !isObject(this.#value) || !isObject(this.#old)) return undefined;
    const [value, old] = [getKey(this.#value, name), getKey(this.#old, name)];
    return value === undefined || old === undefined ? undefined : new Correlation(schema, value, old);
  }

  /** Only the items of a map list can be followed from one version to the next, and only by a whole key. */
  #item(index: number): Correlation | undefined {
    const [list, value, old] = [this.#schema, this.#value, this.#old];
    if (list.listType !== "map" || !list.items || !Array.isArray(value) || !Array.isArray(old)) return undefined;
    this.#oldItems ??= new Map(old.map((item) => [itemKey(list, item), item] as const).reverse());
    const item = value[index] as Json;
    if (!list.listMapKeys?.every((name) => isScalar(isObject(item) ? getKey(item, name) : undefined))) return undefined;
    const oldItem = this.#oldItems.get(itemKey(list, item));
    return oldItem === undefined ? undefined : new Correlation(list.items, item, oldItem);
  }
}

function isScalar(value: Json | undefined): boolean {
  return value !== undefined && typeof value !== "object";
}
