import type { KubeObject } from "../../kube/objects.ts";
import { Store, sizeOf } from "../store.ts";

/** The bytes, counted as JSON text, that some stores may hold between them. */
export class Budget {
  readonly maxBytes: number;
  readonly #stores = new Set<SizedStore>();
  #bytes = 0;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  /** Past the bound the largest store goes, so that one huge kind does not cost the others their caches. */
  charge(store: SizedStore, bytes: number): void {
    this.#stores.add(store);
    this.#bytes += bytes;
    while (this.#bytes > this.maxBytes) [...this.#stores].reduce((a, b) => (b.bytes > a.bytes ? b : a)).overflow();
  }

  refund(store: SizedStore): void {
    if (this.#stores.delete(store)) this.#bytes -= store.bytes;
  }
}

export class SizedStore extends Store {
  bytes = 0;
  readonly #budget: Budget;
  readonly #onOverflow: () => void;
  #isReleased = false;

  constructor(budget: Budget, onOverflow: () => void) {
    super();
    this.#budget = budget;
    this.#onOverflow = onOverflow;
  }

  override set(object: KubeObject): void {
    const growth = sizeOf(object) - this.#sizeHeldFor(object);
    super.set(object);
    this.#charge(growth);
  }

  override delete(object: KubeObject): void {
    this.#charge(-this.#sizeHeldFor(object));
    super.delete(object);
  }

  /** Gives its bytes back. It must not be used again. */
  release(): void {
    this.#isReleased = true;
    this.#budget.refund(this);
  }

  overflow(): void {
    this.release();
    this.#onOverflow();
  }

  #sizeHeldFor({ metadata: { name = "", namespace = "" } }: KubeObject): number {
    const held = this.get(name, namespace);
    return held ? sizeOf(held) : 0;
  }

  #charge(bytes: number): void {
    if (this.#isReleased) return;
    this.bytes += bytes;
    this.#budget.charge(this, bytes);
  }
}
