import { deepFreeze, getKey, isObject, setKey } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";

const TEXT = Symbol("text");

/**
 * An object under a resource version: frozen, so that all readers can share it, and with its JSON text made once.
 * Where a part equals that of the sealed `model`, as across most updates and among replicas, the two hold it once.
 */
export function sealed(
  { apiVersion, kind, metadata, ...parts }: KubeObject,
  version: number,
  model?: KubeObject,
): KubeObject {
  const object: KubeObject = {
    kind,
    apiVersion,
    metadata: { ...metadata, resourceVersion: String(version) },
    ...parts,
  };
  for (const name in parts) setKey(object, name, shared(parts[name], getKey(model, name)));
  const owners = model?.metadata.managedFields;
  if (owners && metadata.managedFields) {
    object.metadata.managedFields = metadata.managedFields.map((entry, at) =>
      entry.fieldsV1 ? { ...entry, fieldsV1: shared(entry.fieldsV1, owners[at]?.fieldsV1) } : entry,
    );
  }
  return deepFreeze(Object.defineProperty(object, TEXT, { value: stringifyJson(object) }));
}

function shared<T>(part: T, model: unknown): T {
  return isSame(part, model) ? (model as T) : part;
}

/** The order of keys counts, since clients compare some fields as bytes. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  if (!isObject(a) || !isObject(b)) return false;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  return keys.length === others.length && keys.every((key, at) => key === others[at] && isSame(a[key], b[key]));
}

export function textOf(object: object): string {
  return (object as { [TEXT]?: string })[TEXT] ?? stringifyJson(object);
}

/** In a list of a built-in kind, the items do not repeat their type. */
export function untypedTextOf(object: KubeObject): string {
  const text = (object as { [TEXT]?: string })[TEXT];
  if (text) return `{${text.slice(text.indexOf('"metadata":'))}`;
  return stringifyJson({ ...object, apiVersion: undefined, kind: undefined });
}
