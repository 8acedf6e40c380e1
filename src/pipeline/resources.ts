import type { Server } from "../kinds/kind.ts";
import { copy, deepFreeze, equal, isObject, type JsonObject, MAX_DEPTH, nestsTooDeep } from "../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../kube/resource-error.ts";
import { decode } from "../schema/decode.ts";
import type { Schemas } from "../schema/schemas.ts";
import { hasStrings } from "./admit-request.ts";
import { describeUnknown, rulesOf } from "./receive.ts";

// Clusters that are given one object share one stored form of it.
const storedForms = new WeakMap<object, KubeObject>();

/** The objects among `resources`, with any List unwrapped. */
export function flatten(resources: readonly object[]): KubeObject[] {
  if (!Array.isArray(resources)) throw new Error("resources: expected a list of Kubernetes objects");
  return resources.flatMap((resource: unknown, index) => {
    if (!isObject(resource)) throw new Error(`resources[${index}]: expected a Kubernetes object`);
    if (!hasStrings(resource, "apiVersion", "kind")) {
      throw new ResourceError(resource, "", "apiVersion and kind must be set");
    }
    if ((resource.kind as string).endsWith("List") && Array.isArray(resource.items)) {
      return flatten(resource.items as object[]);
    }
    if (!hasStrings(resource.metadata, "name")) throw new ResourceError(resource, "metadata.name", "must be set");
    return [resource as KubeObject];
  });
}

export function isDefinition({ apiVersion, kind }: KubeObject): boolean {
  return kind === "CustomResourceDefinition" && apiVersion.startsWith("apiextensions.k8s.io/");
}

/** A resource as a cluster would hold it: decoded and defaulted, with its status kept. */
export function stored(resource: KubeObject, schemas: Schemas, server: Server, notices: Notice[]): KubeObject {
  if (nestsTooDeep(resource)) throw new ResourceError(resource, "", `nests more than ${MAX_DEPTH} levels deep`);
  const object = decoded(resource, schemas, server, notices);
  const shared = storedForms.get(resource);
  if (shared && equal(shared, object)) return shared;
  storedForms.set(resource, deepFreeze(object));
  return object;
}

function decoded(resource: KubeObject, schemas: Schemas, server: Server, notices: Notice[]): KubeObject {
  const schema = schemas.find(resource.apiVersion, resource.kind);
  if (!schema) {
    // A param needs no CRD, but in a group that is known this is a slip, and perhaps a policy that would never run.
    const { group } = parseKindName(kindNameOf(resource));
    if (schemas.all().some((kind) => kind.group === group && !kind.custom)) {
      notices.push(noticeAbout(resource, "apiVersion", `Kubernetes has no ${resource.kind} in ${resource.apiVersion}`));
    }
    return copy(resource);
  }
  const { object, typeErrors, unknownFields } = decode(schema, resource as JsonObject);
  const [typeError] = typeErrors;
  if (typeError) throw new ResourceError(resource, typeError.field ?? "", typeError.message);
  for (const unknown of unknownFields) {
    notices.push({ ...noticeAbout(resource, "", `${describeUnknown(unknown)} is left out`), field: unknown.path });
  }

  if (schema.namespaced) object.metadata.namespace ??= "default";
  else delete object.metadata.namespace;
  rulesOf(schema).defaults?.(object, server);
  if (schema.apiVersion === "v1" && schema.kind === "Namespace") {
    object.spec = { finalizers: ["kubernetes"], ...(object.spec as object) };
    object.status = { phase: "Active", ...(object.status as object) };
  }
  return object;
}
