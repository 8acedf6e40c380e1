import { equalMaps } from "./compare.ts";
import { KeyedMap } from "./maps.ts";
import type { Value } from "./value.ts";

/** What `Object.spec{...}` or `JSONPatch{...}` builds. */
export class Struct extends KeyedMap {
  readonly #name: string;

  constructor(name: string) {
    super();
    this.#name = name;
  }

  override get typeName(): string {
    return this.#name;
  }

  override equals(other: Value, depth: number): boolean {
    return other instanceof Struct && other.#name === this.#name && equalMaps(this, other, depth);
  }
}
