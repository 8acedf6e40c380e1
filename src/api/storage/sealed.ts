import { deepFreeze } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";

const TEXT = Symbol("text");

/** An object under a resource version: frozen, so that all readers can share it, and with its JSON text made once. */
export function sealed({ apiVersion, kind, metadata, ...rest }: KubeObject, version: number): KubeObject {
  const object = { kind, apiVersion, metadata: { ...metadata, resourceVersion: String(version) }, ...rest };
  return deepFreeze(Object.defineProperty(object, TEXT, { value: stringifyJson(object) }));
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
