import type { Library } from "../../../cel/libraries/library.ts";
import { toPlainJson } from "../../../cel/patches.ts";
import { awaited } from "../../../cel/replay.ts";
import { toil } from "../../../cel/values/meter.ts";
import { Opaque } from "../../../cel/values/opaque.ts";
import { CelError, type Value } from "../../../cel/values/value.ts";
import { after } from "../../../kube/awaitable.ts";
import { getKey, type JsonObject } from "../../../kube/json.ts";
import { type KubeObject, likelyPlural, parseKindName } from "../../../kube/objects.ts";
import { compileSelector, type Labels } from "../../../kube/selector.ts";
import type { Schemas } from "../../../schema/schemas.ts";
import { type Host, hosted, inBothCases, waiting } from "./host.ts";

type Resource = Opaque<{ readonly apiVersion: string; readonly resource: string }>;

/** Each takes the host, an apiVersion, a resource and a namespace, and then one more argument. */
type Lookup = (host: Host, apiVersion: string, resource: string, namespace: string, last: never) => Value;

export const POSTABLE = "subjectaccessreviews";

/** For a policy of the whole cluster. */
export function resourceLibrary(): Library {
  const byResource =
    (lookUp: Lookup) =>
    (host: Host, { content }: Resource, namespace: string, last: never) =>
      lookUp(host, content.apiVersion, content.resource, namespace, last);
  return inBothCases({
    "resource.Get(string, string, string, string): dyn": waiting(get),
    "resource.Get(Resource, string, string): dyn": waiting(byResource(get)),
    "resource.List(string, string, string): dyn": waiting(list),
    "resource.List(string, string, string, map(string, string)): dyn": waiting(list),
    "resource.List(Resource, string): dyn": waiting(byResource(list)),
    "resource.List(Resource, string, map(string, string)): dyn": waiting(byResource(list)),
    "resource.Post(string, string, string, dyn): dyn": waiting(post),
    "resource.Post(string, string, dyn): dyn": waiting(byNames(post)),
    "resource.ToGVR(string, string): Resource": hosted(toResource),
  });
}

/** For a namespaced policy, whose functions take no namespace. */
export function namespacedResourceLibrary(): Library {
  const byResource =
    (lookUp: Lookup) =>
    (host: Host, { content }: Resource, last: never) =>
      lookUp(host, content.apiVersion, content.resource, host.namespace, last);
  return inBothCases({
    "resource.Get(string, string, string): dyn": waiting(byNames(get)),
    "resource.Get(Resource, string): dyn": waiting(byResource(get)),
    "resource.List(string, string): dyn": waiting(byNames(list)),
    "resource.List(string, string, map(string, string)): dyn": waiting(byNames(list)),
    "resource.List(Resource): dyn": waiting(byResource(list)),
    "resource.List(Resource, map(string, string)): dyn": waiting(byResource(list)),
    "resource.Post(string, string, dyn): dyn": waiting(byNames(post)),
    "resource.ToGVR(string, string): Resource": hosted(toResource),
  });
}

export function globalContextLibrary(): Library {
  return inBothCases({
    "globalContext.Get(string): dyn": waiting(globalEntry),
    "globalContext.Get(string, string): dyn": waiting(globalEntry),
  });
}

/** The name under which readers know a resource: its kind, or the resource itself if no schema tells the kind. */
export function kindNameFor(schemas: Schemas, apiVersion: string, resource: string): string {
  const { group } = parseKindName(`${apiVersion}/${resource}`);
  return `${apiVersion}/${schemas.versionsOf(group, resource)[0]?.kind ?? resource}`;
}

function byNames(lookUp: Lookup): (host: Host, apiVersion: string, resource: string, last: never) => Value {
  return (host, apiVersion, resource, last) => lookUp(host, apiVersion, resource, host.namespace, last);
}

/** An object that is not there is null. */
function get(host: Host, apiVersion: string, resource: string, namespace: string, name: string): Value {
  const { context } = host;
  if (resource.includes("/")) return new CelError(`resource.Get() cannot read the subresource ${resource}`);
  const kind = kindNameFor(context.schemas, apiVersion, resource);
  const key = JSON.stringify(["get", kind, namespace, name]);
  const found = awaited(key, () => context.cluster.get(kind, name, namespace));
  if (found instanceof CelError) return found;
  return found && maySee(host, found) ? (found as Value) : null;
}

/** A reader ignores the namespace for a cluster-scoped kind, where Kyverno's call finds nothing. */
function maySee({ namespace }: Host, { metadata }: { readonly metadata: { readonly namespace?: string } }): boolean {
  return !namespace || Boolean(metadata.namespace);
}

function list(host: Host, apiVersion: string, resource: string, namespace: string, labels: Value): Value {
  const objects = listed(host, kindNameFor(host.context.schemas, apiVersion, resource), namespace);
  if (objects instanceof CelError) return objects;
  if (objects[0] && !maySee(host, objects[0])) {
    return new CelError(`a namespaced policy cannot list ${resource}, which are cluster-scoped`);
  }
  if (labels === null) return { items: objects } as Value;
  const matchLabels = toPlainJson(labels);
  if (matchLabels instanceof CelError) return matchLabels;
  const isSelected = compileSelector({ matchLabels: matchLabels as Labels });
  toil(16 * objects.length);
  return { items: objects.filter(({ metadata }) => isSelected(metadata.labels)) } as Value;
}

function listed({ context }: Host, kind: string, namespace: string): readonly KubeObject[] | CelError {
  const objects = awaited(JSON.stringify(["list", kind, namespace]), () => context.cluster.list(kind, namespace));
  return objects as readonly KubeObject[] | CelError;
}

/** A review creates nothing. Postern makes no other write. */
function post(
  { context: { authorize } }: Host,
  _apiVersion: string,
  resource: string,
  _namespace: string,
  body: Value,
): Value {
  if (resource !== POSTABLE) return new CelError(`resource.Post() takes only ${POSTABLE}`);
  if (!authorize) return new CelError("resource.Post() needs a cluster or an `authorize` function");
  const review = toPlainJson(body) as JsonObject | CelError;
  if (review instanceof CelError) return review;
  const ask = () => after(authorize(review.spec as object), (status) => ({ ...review, status }));
  return awaited(JSON.stringify(["post", review]), ask) as Value;
}

function toResource({ context }: Host, apiVersion: string, kind: string): Resource {
  const resource = context.schemas.find(apiVersion, kind)?.resource ?? likelyPlural(kind);
  return new Opaque("Resource", { apiVersion, resource });
}

function globalEntry(host: Host, name: string, projection: string | null): Value {
  const standIn = getKey(host.context.standIns?.globalContext, name);
  if (standIn !== undefined) {
    const value = projection ? getKey(standIn as JsonObject, projection) : standIn;
    return value === undefined
      ? new CelError(`the entry "${name}" has no projection "${projection}"`)
      : (value as Value);
  }
  const scope = host.entries.get(name);
  if (!scope) return new CelError(`there is no GlobalContextEntry "${name}"`);
  if (projection) return new CelError(`the entry "${name}" has no projection "${projection}"`);
  return listed(host, scope.kind, scope.namespace ?? "") as Value;
}
