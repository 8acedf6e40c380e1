import { Store } from "../../cluster/store.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { unclassified } from "../errors.ts";
import { type Change, History } from "./history.ts";
import { sealed, textOf } from "./sealed.ts";

/** Called during a write, once it has taken effect. It must neither throw nor write. */
export type Listener = (change: Change) => void;

const NONE: readonly KubeObject[] = Object.freeze([]);

/** A cluster's objects, by resource, such as `pods` or `deployments.apps`. What it returns is frozen. */
export class Storage {
  readonly history = new History();
  readonly #stores = new Map<string, Store>();
  /** By resource, the objects of all namespaces. Made on demand, and dropped by a change. */
  readonly #everywhere = new Map<string, readonly KubeObject[]>();
  /** By resource, the object that was created last. The next is often much like it. */
  readonly #newest = new Map<string, KubeObject>();
  readonly #listeners = new Set<Listener>();
  #version = 0;

  /** The resource version of the last write. */
  get version(): number {
    return this.#version;
  }

  /** Every resource that has held an object. */
  resources(): string[] {
    return [...this.#stores.keys()];
  }

  get(resource: string, namespace: string, name: string): KubeObject | undefined {
    return this.#stores.get(resource)?.get(name, namespace);
  }

  /** In the order of `keyOf`. `namespace` "" lists all. */
  list(resource: string, namespace = ""): readonly KubeObject[] {
    const store = this.#stores.get(resource);
    if (!store || namespace) return store?.list(namespace) ?? NONE;
    const objects = this.#everywhere.get(resource) ?? inKeyOrder(store.list("").map(entryOf));
    this.#everywhere.set(resource, objects);
    return objects;
  }

  /** What `list` gave at an earlier version, which the history must still reach. */
  listAt(resource: string, namespace: string, version: number): readonly KubeObject[] {
    const current = this.list(resource, namespace);
    const later = this.history.since(resource, version);
    if (later.length === 0) return current;

    const objects = new Map(current.map(entryOf));
    for (const { object, previous } of later.reverse()) {
      const changed = (previous ?? object) as KubeObject;
      if (namespace && changed.metadata.namespace !== namespace) continue;
      if (previous) objects.set(keyOf(previous), previous);
      else objects.delete(keyOf(changed));
    }
    return inKeyOrder([...objects]);
  }

  /** Stores an object under the next version, in place of any of its name. It freezes the parts of `given`. */
  put(resource: string, given: KubeObject, mostBytes = Number.POSITIVE_INFINITY): KubeObject {
    const store = this.#stores.get(resource) ?? new Store();
    const previous = store.get(given.metadata.name ?? "", given.metadata.namespace ?? "");
    const object = sealed(given, this.#version + 1, previous ?? this.#newest.get(resource));
    if (textOf(object).length > mostBytes)
      throw unclassified(`the object is too large: at most ${mostBytes} bytes are stored`);
    if (!previous) this.#newest.set(resource, object);
    this.#stores.set(resource, store);
    store.set(object);
    this.#announce({ version: ++this.#version, resource, object, previous });
    return object;
  }

  /** Adds a sealed object that has been there from the start. It is no change, so nobody is told. */
  preload(resource: string, object: KubeObject): void {
    const store = this.#stores.get(resource) ?? new Store();
    this.#stores.set(resource, store);
    store.set(object);
  }

  /** `previous` must be what is stored now. */
  remove(resource: string, previous: KubeObject): void {
    this.#stores.get(resource)?.delete(previous);
    this.#newest.delete(resource);
    this.#announce({ version: ++this.#version, resource, object: undefined, previous });
  }

  /** Returns a function that ends the subscription. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #announce(change: Change): void {
    this.#everywhere.delete(change.resource);
    this.history.add(change);
    for (const listener of this.#listeners) listener(change);
  }
}

/** The API server sorts by this, and so puts `a-b/x` before `a/x`. */
export function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ""}/${metadata.name}`;
}

function entryOf(object: KubeObject): [string, KubeObject] {
  return [keyOf(object), object];
}

function inKeyOrder(entries: [string, KubeObject][]): readonly KubeObject[] {
  return Object.freeze(entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object));
}
