import { after } from "../kube/awaitable.ts";
import { deepFreeze } from "../kube/json.ts";
import { type KubeObject, kindNameOf, likelyPlural, parseKindName } from "../kube/objects.ts";
import type { ClusterReader } from "./reader.ts";
import { Store, sorted } from "./store.ts";

const NONE: readonly KubeObject[] = Object.freeze([]);

/** A cluster that holds just these frozen objects. Of two with one name, the later stands, as after `kubectl apply`. */
export function fixedReader(objects: readonly KubeObject[]): ClusterReader {
  const stores = new Map<string, Store>();
  for (const object of objects) {
    const key = storeKey(kindNameOf(object));
    const store = stores.get(key) ?? new Store();
    stores.set(key, store);
    stores.set(storeKey(`${object.apiVersion}/${likelyPlural(object.kind)}`), store);
    store.set(object);
  }
  return {
    get: (kind, name, namespace) => stores.get(storeKey(kind))?.get(name, namespace),
    list: (kind, namespace) => stores.get(storeKey(kind))?.list(namespace) ?? NONE,
  };
}

/** Reads from `files` first, so that a policy's params may live beside the policy. */
export function layered(files: ClusterReader, cluster: ClusterReader): ClusterReader {
  return {
    cached: cluster.cached,
    get: (kind, name, namespace, options) =>
      after(files.get(kind, name, namespace), (found) => found ?? cluster.get(kind, name, namespace, options)),
    list: (kind, namespace, options) =>
      after(files.list(kind, namespace), (own) =>
        after(cluster.list(kind, namespace, options), (others) => overlay(others, own)),
      ),
  };
}

let lastBare: KubeObject | undefined;

/** Stands in for a Namespace that nobody listed. */
export function bareNamespace(name: string): KubeObject {
  if (lastBare?.metadata.name === name) return lastBare;
  return (lastBare = deepFreeze({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name, labels: { "kubernetes.io/metadata.name": name } },
    spec: { finalizers: ["kubernetes"] },
    status: { phase: "Active" },
  }));
}

// A cluster serves one object under every version of its kind.
function storeKey(kindName: string): string {
  if (kindName.startsWith("v1/")) return kindName;
  const { group, kind } = parseKindName(kindName);
  return `${group}/${kind}`;
}

function overlay(below: readonly KubeObject[], above: readonly KubeObject[]): readonly KubeObject[] {
  if (below.length === 0 || above.length === 0) return above.length === 0 ? below : above;
  const keyOf = ({ metadata }: KubeObject): string => `${metadata.namespace ?? ""} ${metadata.name}`;
  return sorted([...new Map([...below, ...above].map((object) => [keyOf(object), object])).values()]);
}
