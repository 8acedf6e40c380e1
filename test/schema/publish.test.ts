import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { newestPack } from "../../schemas/newest.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { compilePack } from "../../src/schema/compile/compile-pack.ts";
import { openApiDocument } from "../../src/schema/publish/open-api.ts";
import { definitionOf, INTEGER, struct } from "../support/definitions.ts";
import { unplaced } from "../support/open-api.ts";

const schemas = createSchemas(newestPack);
const documentsOf = (source): any[] =>
  [...new Set<string>(source.all().map(({ apiVersion }) => apiVersion))].map((each) => openApiDocument(source, each));

test("a pack's documents compile back to the same kinds", () => {
  const again = createSchemas(compilePack(newestPack.kubernetesVersion, documentsOf(schemas), newestPack));
  const summary = ({ apiVersion, kind, resource, namespaced, verbs, subResourceKinds, root }) => ({
    ...{ apiVersion, kind, resource, namespaced, subResourceKinds },
    root: unplaced(root),
    verbs: verbs.filter((verb) => verb !== "watch"),
  });
  expect(again.all().map(summary)).toEqual(schemas.all().map(summary));
});

test.each([
  ["today's pack", newestPack],
  ["format 1", JSON.parse(readFileSync(new URL("fixtures/format-1.json", import.meta.url), "utf8"))],
])("every reference leads to a type, with %s", (_, pack) => {
  for (const document of documentsOf(createSchemas(pack))) {
    const names = [...JSON.stringify(document).matchAll(/#\/components\/schemas\/([^"]*)/g)].map(([, name]) => name);
    expect(Object.keys(document.components.schemas)).toEqual(expect.arrayContaining([...new Set(names)]));
  }
});

test("kubectl finds fieldValidation, the types of patch, and merge keys", () => {
  const { paths, components }: any = openApiDocument(schemas, "apps/v1");
  const { patch } = paths["/apis/apps/v1/namespaces/{namespace}/deployments/{name}"];
  expect(patch.parameters).toContainEqual(expect.objectContaining({ name: "fieldValidation", in: "query" }));
  expect(Object.keys(patch.requestBody.content)).toContain("application/strategic-merge-patch+json");
  expect(components.schemas["io.k8s.api.core.v1.PodSpec"].properties.volumes).toMatchObject({
    "x-kubernetes-patch-strategy": "merge,retainKeys",
    "x-kubernetes-patch-merge-key": "name",
  });
});

test("a CRD is published as it was written, and takes no strategic patch", () => {
  const spec = { ...INTEGER, maximum: 5, description: "How many." };
  const document: any = openApiDocument(createSchemas(newestPack, [definitionOf(struct({ spec }))]), "example.com/v1");
  expect(document.components.schemas["com.example.v1.Widget"]).toMatchObject({
    properties: { spec, kind: { type: "string" } },
    "x-kubernetes-group-version-kind": [{ group: "example.com", version: "v1", kind: "Widget" }],
  });
  expect(JSON.stringify(document.paths)).toMatch(/^(?!.*strategic).*merge-patch/);
});

test("what is not served has no document", () => {
  expect(openApiDocument(schemas, "apps/v9")).toBeUndefined();
  expect(openApiDocument(schemas, "resource.k8s.io/v1beta2", (kind) => kind.servedByDefault)).toBeUndefined();
});
