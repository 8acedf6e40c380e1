import { Boxed, type CelError, noOverload, type Value } from "./value.ts";

/** A value of one of Kubernetes' own types, which only its library's functions can look into. */
export class Opaque<T> extends Boxed {
  readonly content: T;
  readonly #name: string;
  readonly #same: (a: T, b: T) => boolean | CelError;

  constructor(name: string, content: T, same: (a: T, b: T) => boolean | CelError = Object.is) {
    super();
    this.content = content;
    this.#name = name;
    this.#same = same;
  }

  get typeName(): string {
    return this.#name;
  }

  /** Comparing with another type is an error, where for CEL's own types it is false. */
  override equals(other: Value): boolean | CelError {
    const isAlike = other instanceof Opaque && other.#name === this.#name;
    return isAlike ? this.#same(this.content, other.content) : noOverload("==", this, other);
  }
}
