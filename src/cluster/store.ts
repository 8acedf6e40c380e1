import { stringifyJson } from "../kube/json-text.ts";
import type { KubeObject } from "../kube/objects.ts";

// No namespace has this name. It stands for all that hold nothing, so that asking for them keeps no list each.
const EMPTY_NAMESPACE = "/";

/** The objects of one kind. One without a namespace is found from every namespace. */
export class Store {
  readonly #namespaces = new Map<string, Map<string, KubeObject>>();
  /** Sorted lists by namespace, made on demand and dropped by a change. */
  readonly #lists = new Map<string, readonly KubeObject[]>();

  get(name: string, namespace: string): KubeObject | undefined {
    return this.#namespaces.get(namespace)?.get(name) ?? this.#namespaces.get("")?.get(name);
  }

  /** `namespace` "" lists all. */
  list(namespace: string): readonly KubeObject[] {
    const key = namespace === "" || this.#namespaces.has(namespace) ? namespace : EMPTY_NAMESPACE;
    const made = this.#lists.get(key);
    if (made) return made;
    const names = key === "" ? [...this.#namespaces.keys()] : ["", key];
    const list = sorted(names.flatMap((name) => [...(this.#namespaces.get(name)?.values() ?? [])]));
    this.#lists.set(key, list);
    return list;
  }

  set(object: KubeObject): void {
    const { name = "", namespace = "" } = object.metadata;
    this.#namespaces.set(namespace, (this.#namespaces.get(namespace) ?? new Map()).set(name, object));
    this.#changed(namespace);
  }

  delete({ metadata: { name = "", namespace = "" } }: KubeObject): void {
    const named = this.#namespaces.get(namespace);
    named?.delete(name);
    if (named?.size === 0) this.#namespaces.delete(namespace);
    this.#changed(namespace);
  }

  #changed(namespace: string): void {
    if (namespace === "") this.#lists.clear();
    this.#lists.delete(namespace);
    this.#lists.delete("");
  }
}

/** What bounds in bytes count. */
export function sizeOf(value: object): number {
  return stringifyJson(value).length;
}

/** Sorts by namespace and name, and freezes. The API server's own order puts `a-b/x` before `a/x`. */
export function sorted(objects: KubeObject[]): readonly KubeObject[] {
  return Object.freeze(
    objects.sort(({ metadata: a }, { metadata: b }) => compare(a.namespace, b.namespace) || compare(a.name, b.name)),
  );
}

function compare(a = "", b = ""): number {
  return a < b ? -1 : Number(a > b);
}
