import { loadTable } from "../../kinds/index.ts";
import type { Server } from "../../kinds/strategy.ts";
import { defaultsIn, type Table } from "../../kinds/tables/table.ts";
import { deepFreeze, type JsonObject } from "../../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../../kube/resource-error.ts";
import { decode } from "../../schema/decode/decode.ts";
import type { KindSchema, Schemas } from "../../schema/schemas.ts";
import { namesSecrets } from "../hooks/secrets.ts";
import { describeUnknown } from "../write/receive.ts";
import { remember, revisionOf } from "./compile-cache.ts";

interface StoredForm {
  readonly object: KubeObject;
  readonly remarks: readonly { readonly field: string; readonly problem: string }[];
}

export async function store(
  resources: readonly KubeObject[],
  schemas: Schemas,
  server: Server,
  notices: Notice[],
): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for (const resource of resources) {
    const table = await loadTable(schemas.find(resource.apiVersion, resource.kind));
    objects.push(stored(resource, table, schemas, server, notices));
  }
  return objects;
}

/** A resource as a cluster would hold it: decoded, defaulted by `table` and frozen, with its status kept. */
export function stored(
  resource: KubeObject,
  table: Table,
  schemas: Schemas,
  server: Server,
  notices: Notice[],
): KubeObject {
  const schema = schemas.find(resource.apiVersion, resource.kind);
  const revision = revisionOf(resource);
  if (!schema) {
    // A param needs no CRD, but in a group that is known this is a slip.
    const { group } = parseKindName(kindNameOf(resource));
    if (schemas.all().some((kind) => kind.group === group && !kind.custom)) {
      notices.push(noticeAbout(resource, "apiVersion", `Kubernetes has no ${resource.kind} in ${resource.apiVersion}`));
    }
    return revision;
  }
  const { object, remarks } = remember(revision, "stored", [schema, server.gates], () =>
    decoded(resource, table, schema, server),
  );
  for (const { field, problem } of remarks) notices.push({ ...noticeAbout(resource, "", problem), field });
  return object;
}

function decoded(resource: KubeObject, table: Table, schema: KindSchema, server: Server): StoredForm {
  const { object, typeErrors, unknownFields } = decode(schema, resource as JsonObject);
  const [typeError] = typeErrors;
  if (typeError) throw new ResourceError(resource, typeError.field ?? "", typeError.message);
  // A slip such as `password:x` turns a Secret's value into a key.
  const isSecret = namesSecrets(kindNameOf(resource));
  const remarks = unknownFields.map((unknown) => ({
    field: unknown.path,
    problem: `${isSecret ? "an unknown field" : describeUnknown(unknown)} is left out`,
  }));

  if (schema.namespaced) object.metadata.namespace ??= "default";
  else delete object.metadata.namespace;
  defaultsIn(table, schema).defaults?.(object, server);
  if (schema.apiVersion === "v1" && schema.kind === "Namespace") {
    object.spec = { finalizers: ["kubernetes"], ...(object.spec as object) };
    object.status = { phase: "Active", ...(object.status as object) };
  }
  return { object: deepFreeze(object), remarks };
}
