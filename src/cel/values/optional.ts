import { equals } from "./compare.ts";
import { Boxed, type CelError, type Value } from "./value.ts";

export class Optional extends Boxed {
  readonly value: Value | undefined;

  constructor(value: Value | undefined) {
    super();
    this.value = value;
  }

  get typeName(): string {
    return "optional";
  }

  override equals(other: Value, depth: number): boolean | CelError {
    if (!(other instanceof Optional)) return false;
    if (this.value === undefined || other.value === undefined) return this.value === other.value;
    return equals(this.value, other.value, depth + 1);
  }
}

export const NONE = new Optional(undefined);
