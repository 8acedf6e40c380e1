import type { JsonObject } from "../../kube/json.ts";
import type { GroupVersionKind } from "../../kube/objects.ts";
import type { KindSchema } from "../schemas.ts";

/** Where the types of a route are described. A subresource that carries no object, such as `exec`, has none. */
export type ReferenceOf = (kind: GroupVersionKind) => JsonObject | undefined;

const query = (name: string): JsonObject => ({ name, in: "query", schema: { type: "string" } });
// kubectl leaves validation to the server only if it finds `fieldValidation` among these.
const WRITING = ["dryRun", "fieldManager", "fieldValidation"].map(query);
const LISTING = ["continue", "fieldSelector", "labelSelector", "limit", "resourceVersion", "watch"].map(query);
const PATCH_TYPES = ["apply-patch+yaml", "json-patch+json", "merge-patch+json"];

/** The HTTP method of each verb. */
const ON_COLLECTIONS = { list: "get", create: "post", deletecollection: "delete" };
const ON_OBJECTS = { get: "get", update: "put", patch: "patch", delete: "delete" };
const ON_SUBRESOURCES = { ...ON_OBJECTS, create: "post" };

/** The routes of one resource. */
export function pathsOf(resource: KindSchema, referenceOf: ReferenceOf): Record<string, JsonObject> {
  const paths: Record<string, JsonObject> = {};
  const add = (path: string, methods: Record<string, string>, target: GroupVersionKind & Verbs): void => {
    const allowed = Object.entries(methods).filter(([verb]) => target.verbs.includes(verb));
    if (allowed.length === 0) return;
    const operations = allowed.map(([verb, method]) => [method, operationOf(verb, target, resource, referenceOf)]);
    const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
    const parameters = names.map((name) => ({ name, in: "path", required: true, schema: { type: "string" } }));
    paths[path] = { ...Object.fromEntries(operations), parameters };
  };

  const prefix = `/${resource.group ? "apis" : "api"}/${resource.apiVersion}`;
  const collection = `${prefix}${resource.namespaced ? "/namespaces/{namespace}" : ""}/${resource.resource}`;
  if (resource.namespaced) add(`${prefix}/${resource.resource}`, { list: "get" }, resource);
  add(collection, ON_COLLECTIONS, resource);
  add(`${collection}/{name}`, ON_OBJECTS, resource);
  for (const sub of resource.subResourceKinds) add(`${collection}/{name}/${sub.name}`, ON_SUBRESOURCES, sub);
  return paths;
}

interface Verbs {
  readonly verbs: readonly string[];
}

function operationOf(
  verb: string,
  target: GroupVersionKind,
  resource: KindSchema,
  referenceOf: ReferenceOf,
): JsonObject {
  const { group, version, kind } = target;
  const contentOf = (schema: JsonObject | undefined): JsonObject | undefined =>
    schema && { "application/json": { schema } };
  const answer = verb.startsWith("delete")
    ? undefined
    : referenceOf(verb === "list" ? { group, version, kind: resource.listKind } : target);
  const operation = {
    responses: { 200: { description: "OK", content: contentOf(answer) } },
    "x-kubernetes-action": verb === "create" ? "post" : verb === "update" ? "put" : verb,
    "x-kubernetes-group-version-kind": { group, version, kind },
  };
  if (verb === "list") return { ...operation, parameters: LISTING };
  if (verb === "patch") {
    // By this, kubectl knows whether to send a strategic merge patch.
    const types = resource.custom ? PATCH_TYPES : [...PATCH_TYPES, "strategic-merge-patch+json"];
    const content = Object.fromEntries(types.map((type) => [`application/${type}`, { schema: {} }]));
    return { ...operation, parameters: [...WRITING, query("force")], requestBody: { content } };
  }
  const content = verb === "create" || verb === "update" ? contentOf(referenceOf(target)) : undefined;
  return content ? { ...operation, parameters: WRITING, requestBody: { content } } : operation;
}
