import { expect, test } from "vitest";
import known from "../../schemas/1.34.ts";
import { createAdmission } from "../../src/admission.ts";
import { isObject } from "../../src/kube/json.ts";
import { parseJson } from "../../src/kube/json-text.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { compilePack, withDefinitions } from "../../src/schema/compile/compile-pack.ts";
import { packText } from "../../src/schema/compile/pack-text.ts";
import { fromSwagger } from "../../src/schema/compile/swagger.ts";
import { openApiDocument as published } from "../../src/schema/publish/open-api.ts";
import { definitionOf, INTEGER, struct, TEXT, versionOf, widget } from "../support/definitions.ts";
import { openApiDocument, tool, unplaced } from "../support/open-api.ts";

const pack = compilePack("v1.35.1-gke.2", [openApiDocument()], known);

async function admit(schemas, object): Promise<any> {
  return (await createAdmission({ schemas: parseJson(packText(schemas)) as any })).admit({ object });
}

test("kinds get their resource, scope and subresources from the routes", () => {
  expect(pack.kubernetesVersion).toBe("1.35");
  expect(
    createSchemas(pack)
      .all()
      .filter((kind) => kind.servedByDefault),
  ).toMatchObject([
    { kind: "Gadget", resource: "gadgets", namespaced: true, custom: false, subResources: ["status"] },
    { kind: "Gizmo", resource: "gizmos", namespaced: false, custom: true, subResources: [] },
  ]);
});

test("a type that Postern has never seen is read by Kubernetes' conventions, however it nests", async () => {
  const { object } = await admit(pack, tool("Gadget", { note: "", count: 0, parts: [{ size: 0.5, parts: [] }] }));
  expect(object.spec).toEqual({ name: "", count: 0, parts: [{ name: "", size: "500m" }] });
});

test("a published custom kind keeps its constraints", async () => {
  expect((await admit(pack, tool("Gizmo", 6))).status.message).toContain("expected at most 5");
});

test("neither prose nor the order of keys shows in a pack", () => {
  const reversed = (value) =>
    isObject(value)
      ? Object.fromEntries(
          Object.entries(value)
            .reverse()
            .map(([key, item]) => [key, reversed(item)]),
        )
      : value;
  const again = compilePack("1.35", [reversed(openApiDocument())], known);
  expect(packText({ ...again, definitions: [] })).toBe(packText({ ...pack, definitions: [] }));
  expect(packText(pack)).not.toContain("prose");
});

test("a type that is referred to but missing is named", () => {
  const document = openApiDocument();
  delete document.components.schemas.Part;
  expect(() => compilePack("1.35", [document], known)).toThrow("refers to the type Part");
});

test("an added CRD keeps its int64s, and fields named like prose", async () => {
  const spec = struct({ description: { ...INTEGER, default: 9007199254740993n, description: "Some prose." } });
  const added = withDefinitions(pack, [definitionOf(struct({ spec }))]);
  expect((await admit(added, widget({ spec: {} }))).object.spec).toEqual({ description: 9007199254740993n });
  expect(packText(added)).not.toContain("prose");
});

test("an added CRD keeps a stored version that is not served", async () => {
  const crd = definitionOf(struct({ a: TEXT }), { served: false });
  crd.spec.versions.push(versionOf("v2", struct({ a: TEXT, b: TEXT })));
  const { object } = await admit(withDefinitions(pack, [crd]), widget({ a: "x", b: "x" }, "example.com/v2"));
  expect([object.a, object.b]).toEqual(["x", undefined]);
});

test("a CRD replaces the one of its name", async () => {
  const first = withDefinitions(pack, [definitionOf(struct({ spec: TEXT }))]);
  const second = withDefinitions(first, [definitionOf(struct({ spec: INTEGER }))]);
  expect(second.definitions).toHaveLength(2);
  expect((await admit(second, widget({ spec: 1 }))).allowed).toBe(true);
});

test("Swagger 2, which has no defaults, gives the same built-in kinds, and still tells custom ones", () => {
  const source = createSchemas(known, [definitionOf(struct({ spec: INTEGER }))]);
  const documents: any[] = ["apps/v1", "example.com/v1"].map((apiVersion) => published(source, apiVersion));
  const swagger = {
    paths: Object.assign({}, ...documents.map(({ paths }) => paths)),
    definitions: Object.assign({}, ...documents.map(({ components }) => components.schemas)),
  };
  const withoutDefaults = JSON.parse(JSON.stringify(swagger), (key, value) => (key === "default" ? undefined : value));
  const compiled = createSchemas(compilePack("1.34", [fromSwagger(withoutDefaults)], known));
  expect(unplaced(compiled.find("apps/v1", "Deployment").root)).toEqual(
    unplaced(source.find("apps/v1", "Deployment").root),
  );
  expect(compiled.find("example.com/v1", "Widget").custom).toBe(true);
});
