import { copy, type JsonObject } from "../../kube/json.ts";
import { apiVersionOf, type GroupVersionKind } from "../../kube/objects.ts";
import type { MetaType } from "../pack.ts";
import type { KindSchema, Schemas } from "../schemas.ts";
import { Components, META, referenceTo } from "./components.ts";
import { pathsOf } from "./paths.ts";

const TYPE_NAMES = { apiVersion: { type: "string" }, kind: { type: "string" } };

/** What a server answers at `/openapi/v3/apis/GROUP/VERSION`. Only CRDs bring descriptions. */
export function openApiDocument(
  schemas: Schemas,
  apiVersion: string,
  isServed: (kind: KindSchema) => boolean = () => true,
): JsonObject | undefined {
  const resources = schemas.all().filter((kind) => kind.apiVersion === apiVersion && isServed(kind));
  if (resources.length === 0) return undefined;

  const components = new Components();
  const referenceOf = ({ group, version, kind }: GroupVersionKind): JsonObject | undefined => {
    const known = schemas.find(apiVersionOf({ group, version }), kind);
    const listed = resources.find(({ listKind }) => listKind === kind);
    const name = known ? addKind(known, schemas, components) : listed && addList(listed, schemas, components);
    if (!name) return undefined;
    components.schemas[name] = {
      ...components.schemas[name],
      "x-kubernetes-group-version-kind": [{ group, version, kind }],
    };
    return referenceTo(name);
  };
  const paths = Object.assign({}, ...resources.map((resource) => pathsOf(resource, referenceOf)));
  const info = { title: "Kubernetes", version: "unversioned" };
  // The copy drops what is undefined, and shares nothing with the CRDs.
  return copy({ openapi: "3.0.0", info, paths, components: { schemas: components.schemas } });
}

function addKind(kind: KindSchema, schemas: Schemas, components: Components): string {
  const name = [...kind.group.split(".").reverse(), kind.version, kind.kind].filter(Boolean).join(".");
  if (!kind.definition) return components.addStruct(kind.root, name);
  const schema = kind.definition.schema.openAPIV3Schema as JsonObject;
  const metadata = metaReference("ObjectMeta", schemas, components);
  const properties = { ...TYPE_NAMES, ...(schema.properties as JsonObject), metadata };
  components.schemas[name] ??= { ...schema, properties };
  return name;
}

function addList(kind: KindSchema, schemas: Schemas, components: Components): string {
  const itemName = addKind(kind, schemas, components);
  const name = `${itemName.slice(0, itemName.lastIndexOf("."))}.${kind.listKind}`;
  const items = { type: "array", items: referenceTo(itemName) };
  const metadata = metaReference("ListMeta", schemas, components);
  components.schemas[name] ??= { type: "object", required: ["items"], properties: { ...TYPE_NAMES, metadata, items } };
  return name;
}

function metaReference(name: MetaType, schemas: Schemas, components: Components): JsonObject {
  const schema = schemas.meta(name);
  return schema ? { allOf: [referenceTo(components.addStruct(schema, `${META}.${name}`))] } : { type: "object" };
}
