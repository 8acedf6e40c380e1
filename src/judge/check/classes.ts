import type { ClusterReader } from "../../cluster/reader.ts";
import { after } from "../../kube/awaitable.ts";
import { isObject, type JsonObject } from "../../kube/json.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { type Remark, remark } from "../judgement.ts";
import { childOf } from "../manifests/field-path.ts";

const STORAGE_CLASS = "storage.k8s.io/v1/StorageClass";

/** For each kind of class: the field that names it, and a class that would suit a spec. */
const CLASSES: Record<string, { field: string; suiting(spec: JsonObject): JsonObject }> = {
  "scheduling.k8s.io/v1/PriorityClass": {
    field: "priorityClassName",
    suiting: ({ priority = 0, preemptionPolicy }) => ({ value: priority, preemptionPolicy }),
  },
  "node.k8s.io/v1/RuntimeClass": {
    field: "runtimeClassName",
    suiting: ({ overhead }) => ({ handler: "unknown", overhead: overhead && { podFixed: overhead } }),
  },
  [STORAGE_CLASS]: {
    field: "storageClassName",
    suiting: () => ({ provisioner: "unknown", allowVolumeExpansion: true }),
  },
};

export const ASSUMED_CLASS = "AssumedClass";
export const CLASS_KINDS = Object.keys(CLASSES);

/** Takes a class that nothing defines to be the platform's, for one object. */
export class AssumedClasses implements ClusterReader {
  readonly #warnings = new Map<string, Remark>();
  readonly #reader: ClusterReader;
  readonly #object: KubeObject;
  readonly #template: string | undefined;

  /** `template` is the path of the object's pod template, if it has one. */
  constructor(reader: ClusterReader, object: KubeObject, template: string | undefined) {
    this.#reader = reader;
    this.#object = object;
    this.#template = template;
  }

  readonly list: ClusterReader["list"] = (...args) => this.#reader.list(...args);

  readonly get: ClusterReader["get"] = (kind, name, ...rest) => {
    const found = this.#reader.get(kind, name, ...rest);
    // Every API server has the system's own PriorityClasses, and refuses any other of such a name.
    if (!CLASS_KINDS.includes(kind) || (kind.endsWith("PriorityClass") && name.startsWith("system-"))) return found;
    return after(found, (known) => known ?? this.#assume(kind, name));
  };

  async warnings(): Promise<Remark[]> {
    // No step looks up the class of a new claim.
    const name = kindNameOf(this.#object) === "v1/PersistentVolumeClaim" && this.#spec().storageClassName;
    if (name && typeof name === "string") await this.get(STORAGE_CLASS, name, "");
    return [...this.#warnings.values()];
  }

  #assume(kindName: string, name: string): KubeObject {
    const { field, suiting } = CLASSES[kindName] as (typeof CLASSES)[string];
    const cut = kindName.lastIndexOf("/");
    const [apiVersion, kind] = [kindName.slice(0, cut), kindName.slice(cut + 1)];
    const spec = this.#spec();
    const subject = kind === "StorageClass" && spec[field] !== name ? "the default StorageClass" : `${kind} "${name}"`;
    const message = `no input defines ${subject}, so it is taken to be the platform's`;
    const path = [this.#template, "spec", field].filter(Boolean).join(".");
    this.#warnings.set(message, { ...remark("input", "warning", message, path), reason: ASSUMED_CLASS });
    return { apiVersion, kind, metadata: { name }, ...suiting(spec) };
  }

  #spec(): JsonObject {
    const spec = [...(this.#template?.split(".") ?? []), "spec"].reduce<unknown>(childOf, this.#object);
    return isObject(spec) ? spec : {};
  }
}
