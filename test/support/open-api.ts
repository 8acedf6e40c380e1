import { structOf } from "../../src/schema/unpack.ts";
import { INTEGER, listOf, struct, TEXT } from "./definitions.ts";

const META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
const QUANTITY = "io.k8s.apimachinery.pkg.api.resource.Quantity";
const to = (name: string) => ({ allOf: [{ $ref: `#/components/schemas/${name}` }] });

/** What an API server publishes for one group version, with a built-in kind Gadget and a custom kind Gizmo. */
export function openApiDocument() {
  const typeOf = (kind: string) => ({ group: "tools.example.com", version: "v1", kind });
  const route = (kind: string) => ({ post: { "x-kubernetes-group-version-kind": typeOf(kind) } });
  const resource = (kind: string, metadata, spec) =>
    struct({ apiVersion: TEXT, kind: TEXT, metadata, spec }, { "x-kubernetes-group-version-kind": [typeOf(kind)] });
  const part = {
    name: { ...TEXT, default: "" },
    note: TEXT,
    count: INTEGER,
    size: to(QUANTITY),
    parts: listOf(to("Part")),
  };
  return {
    openapi: "3.0.0",
    paths: {
      "/apis/tools.example.com/v1/namespaces/{namespace}/gadgets": route("Gadget"),
      "/apis/tools.example.com/v1/namespaces/{namespace}/gadgets/{name}/status": route("Gadget"),
      "/apis/tools.example.com/v1/gizmos": route("Gizmo"),
    },
    components: {
      schemas: {
        [META]: struct({ name: TEXT, namespace: TEXT }),
        [QUANTITY]: { oneOf: [TEXT, { type: "number" }] },
        Part: struct(part, { required: ["name"], description: "Some prose." }),
        Gadget: resource("Gadget", { ...to(META), default: {} }, { ...to("Part"), default: {} }),
        Gizmo: resource("Gizmo", to(META), { ...INTEGER, maximum: 5, description: "Some prose." }),
      },
    },
  };
}

export function tool(kind: string, spec): any {
  return { apiVersion: "tools.example.com/v1", kind, metadata: { name: "one" }, spec };
}

/** A schema without its nodes' places in their pack, so that those of two packs can be compared. */
export function unplaced(schema, copies = new Map()): any {
  if (!schema || copies.has(schema)) return copies.get(schema);
  const copy = { ...schema, packed: structOf(schema) };
  copies.set(schema, copy);
  for (const key of ["items", "values", "whenObject"]) copy[key] = unplaced(schema[key], copies);
  copy.properties = [...(schema.properties ?? [])].map(([name, field]) => [name, unplaced(field, copies)]);
  return copy;
}
