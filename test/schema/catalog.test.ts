import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import pack from "../../schemas/1.34.ts";
import { loadPack } from "../../schemas/index.ts";
import { PACKS } from "../../schemas/shipped.ts";
import { createAdmission } from "../../src/admission.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { packText } from "../../src/schema/compile/pack-text.ts";
import { nodesOf } from "../../src/schema/unpack.ts";
import { compareVersions } from "../../src/schema/versions.ts";
import { definitionOf, listOf, OPEN, struct, TEXT, widget } from "../support/definitions.ts";
import { configMap } from "../support/objects.ts";

describe("packs", () => {
  test.each(Object.keys(PACKS))("every kind of %s unpacks", async (version) => {
    const loaded = await loadPack(`v${version}.2`);
    const kinds = createSchemas(loaded).all();
    expect(loaded.kubernetesVersion).toBe(version);
    expect(kinds.length).toBeGreaterThan(70);
    expect(kinds.filter(({ root }) => !root.properties?.has("metadata"))).toEqual([]);
  });

  test.each(Object.keys(PACKS))("%s takes at most 30 kB gzipped", async (version) => {
    expect(gzipSync(packText(await loadPack(version))).length).toBeLessThanOrEqual(30_000);
  });

  test("a kind has what discovery lists", () => {
    expect(createSchemas(pack).find("apps/v1", "Deployment")).toMatchObject({
      singular: "deployment",
      shortNames: ["deploy"],
      categories: ["all"],
      verbs: expect.arrayContaining(["create", "watch"]),
      subResourceKinds: [
        { name: "scale", group: "autoscaling", version: "v1", kind: "Scale", verbs: ["get", "patch", "update"] },
        { name: "status", group: "apps", version: "v1", kind: "Deployment" },
      ],
    });
  });

  test("versions sort with the preferred one first", () => {
    const sorted = ["v10", "v2", "v1", "v11beta2", "v10beta3", "v3beta1", "v12alpha1", "v11alpha2", "foo1", "foo10"];
    expect([...sorted].reverse().sort(compareVersions)).toEqual(sorted);
  });

  test.each([
    [{ kubernetesVersion: "1.99" }, /not for 1\.99.*postern schemas/],
    [{ kubernetesVersion: "latest" }, /"latest" is not a Kubernetes version/],
    [{ schemas: { openapi: "3.0.0" } }, /not a schema pack/],
    [{ schemas: { format: 3 } }, /has format 3, and this release of Postern reads formats up to 2/],
    [{ schemas: { format: 1 } }, /damaged/],
  ])("%j is refused", async (options: any, message) => {
    await expect(createAdmission(options)).rejects.toThrow(message);
  });

  test("a pack that has lost nodes is refused", async () => {
    await expect(createAdmission({ schemas: { ...pack, nodes: nodesOf(pack).slice(0, 50) } })).rejects.toThrow(
      "damaged",
    );
  });

  test("a kind is unpacked only when it is used", () => {
    const read = new Set<string>();
    const nodes = nodesOf(pack).map(
      (node, index) => new Proxy(node, { get: (_, key) => read.add(`${index}`) && node[key] }),
    );
    const schemas = createSchemas({ ...pack, nodes });
    expect(read.size).toBe(0);
    expect(schemas.find("v1", "ConfigMap").root.properties.has("data")).toBe(true);
    expect(read.size).toBeLessThan(30);
  });
});

describe("loaded CRDs", () => {
  test("a schema is compiled only when its kind is used, and then once", async () => {
    let reads = 0;
    const spec = Object.defineProperty({ ...TEXT }, "pattern", { get: () => `^a{${++reads}}$` });
    const admission = await createAdmission({ resources: [definitionOf(struct({ spec }))] });
    await admission.admit({ object: configMap() });
    expect(reads).toBe(0);
    for (const _ of [1, 2]) expect((await admission.admit({ object: widget({ spec: "a" }) })).allowed).toBe(true);
    expect(reads).toBe(1);
  });

  test("a CRD cannot replace a built-in kind", () => {
    const crd = definitionOf(OPEN, {}, "apps");
    crd.spec.names = { kind: "Deployment", plural: "deployments" };
    expect(createSchemas(pack, [crd]).find("apps/v1", "Deployment").custom).toBe(false);
  });

  test("null stands for a keyword that is not used", async () => {
    const spec = { ...TEXT, maxLength: null, pattern: null, enum: null, default: null, items: null, oneOf: null };
    const admission = await createAdmission({ resources: [definitionOf(struct({ spec }, { required: null }))] });
    expect((await admission.admit({ object: widget({ spec: "a" }) })).allowed).toBe(true);
  });

  const valid = definitionOf(OPEN);
  const schemaPath = "spec.versions[0].schema.openAPIV3Schema";
  test.each([
    ["apiVersion: Kubernetes 1.22 removed v1beta1", { ...valid, apiVersion: "apiextensions.k8s.io/v1beta1" }],
    ["spec.group: expected a name", { ...valid, spec: undefined }],
    ["spec.scope: expected", { ...valid, spec: { ...valid.spec, scope: "namespaced" } }],
    ["spec.versions: expected a list", { ...valid, spec: { ...valid.spec, versions: [] } }],
    [`${schemaPath}: expected a schema`, definitionOf(undefined)],
    [`${schemaPath}.properties.a.type: expected one of`, definitionOf(struct({ a: { type: "int" } }))],
    [`${schemaPath}.properties.a.items.$ref: a CRD cannot refer`, definitionOf(struct({ a: listOf({ $ref: "#/a" }) }))],
    [
      `${schemaPath}.anyOf[0].required: expected a list of names`,
      definitionOf(struct({}, { anyOf: [{ required: true }] })),
    ],
    [`${schemaPath}.maxProperties: expected a number`, definitionOf(struct({}, { maxProperties: "1" }))],
  ])("loading stops at %s", async (message, crd) => {
    await expect(createAdmission({ resources: [crd] })).rejects.toThrow(`"widgets.example.com": ${message}`);
  });
});
