import { after } from "../kube/awaitable.ts";
import { deepFreeze } from "../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../kube/objects.ts";
import type { ClusterReader } from "./reader.ts";

const NONE: readonly KubeObject[] = Object.freeze([]);

interface KindStore {
  readonly byKey: Map<string, KubeObject>;
  readonly byNamespace: Map<string, KubeObject[]>;
}

/** A cluster that holds just these frozen objects. Of two with one name, the later stands, as after `kubectl apply`. */
export function fixedReader(objects: readonly KubeObject[]): ClusterReader {
  const stores = new Map<string, KindStore>();
  for (const object of objects) {
    const key = storeKey(kindNameOf(object));
    const store = stores.get(key) ?? { byKey: new Map(), byNamespace: new Map() };
    stores.set(key, store);
    store.byKey.set(keyOf(object), object);
  }
  for (const { byKey, byNamespace } of stores.values()) {
    for (const object of inOrder(byKey)) {
      for (const namespace of new Set(["", object.metadata.namespace ?? ""])) {
        const list = byNamespace.get(namespace) ?? [];
        byNamespace.set(namespace, list);
        list.push(object);
      }
    }
    for (const list of byNamespace.values()) Object.freeze(list);
  }

  return {
    get(kind, name, namespace) {
      const byKey = stores.get(storeKey(kind))?.byKey;
      return byKey && (byKey.get(`${namespace} ${name}`) ?? byKey.get(` ${name}`));
    },
    list(kind, namespace) {
      const byNamespace = stores.get(storeKey(kind))?.byNamespace;
      const all = byNamespace?.get("") ?? NONE;
      return all[0]?.metadata.namespace ? (byNamespace?.get(namespace) ?? NONE) : all;
    },
  };
}

/** Without a cluster, a Namespace that nobody listed exists, with only its name label. */
export function withEveryNamespace(reader: ClusterReader): ClusterReader {
  let last: KubeObject | undefined;
  const unlisted = (name: string): KubeObject => {
    if (last?.metadata.name !== name) last = deepFreeze(bareNamespace(name));
    return last;
  };
  return {
    list: reader.list,
    get: (kind, name, namespace) =>
      after(reader.get(kind, name, namespace), (found) => found ?? (kind === "v1/Namespace" ? unlisted(name) : found)),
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
        after(cluster.list(kind, namespace, options), (others) =>
          own.length === 0 ? others : inOrder(new Map([...others, ...own].map((object) => [keyOf(object), object]))),
        ),
      ),
  };
}

function bareNamespace(name: string): KubeObject {
  return {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name, labels: { "kubernetes.io/metadata.name": name } },
    spec: { finalizers: ["kubernetes"] },
    status: { phase: "Active" },
  };
}

// A cluster serves one object under every version of its kind.
function storeKey(kindName: string): string {
  if (kindName.startsWith("v1/")) return kindName;
  const { group, kind } = parseKindName(kindName);
  return `${group}/${kind}`;
}

function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ""} ${metadata.name}`;
}

function inOrder(byKey: Map<string, KubeObject>): KubeObject[] {
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
}
