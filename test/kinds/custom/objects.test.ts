import { describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/admission.ts";
import { definitionOf, INTEGER, OPEN, struct, TEXT, versionOf, widget } from "../../support/definitions.ts";

async function admit(crd, request): Promise<any> {
  const admission = await createAdmission({ resources: [crd] });
  return admission.admit({ operation: request.oldObject ? "UPDATE" : "CREATE", ...request });
}

const fieldsOf = (result) => result.status?.details.causes.map(({ field }) => field);
const COUNT = struct({ n: { ...INTEGER, maximum: 5 } });
const PLAIN = definitionOf(struct({ spec: COUNT, status: COUNT }));
const WITH_STATUS = definitionOf(struct({ spec: COUNT, status: COUNT }), { subresources: { status: {} } });
const stored = widget({ metadata: { name: "one", generation: 3 }, spec: { n: 1 }, status: { n: 1 } });

describe("the status subresource", () => {
  test("drops a new object's status unchecked", async () => {
    const { object } = await admit(WITH_STATUS, { object: widget({ status: { n: 9 } }) });
    expect(object).not.toHaveProperty("status");
  });

  test("gives a new object the default status", async () => {
    const crd = definitionOf(struct({ status: { ...COUNT, default: { n: 2 } } }), { subresources: { status: {} } });
    expect((await admit(crd, { object: widget({ status: { n: 4 } }) })).object.status).toEqual({ n: 2 });
  });

  test("keeps the old status on an update", async () => {
    const { object } = await admit(WITH_STATUS, { oldObject: stored, object: { ...stored, status: { n: 9 } } });
    expect(object.status).toEqual({ n: 1 });
  });

  test("changes nothing but the status", async () => {
    const sent = widget({ metadata: { name: "one", labels: { a: "b" } }, spec: { n: 9 }, status: { n: 2 } });
    const { object } = await admit(WITH_STATUS, { oldObject: stored, object: sent, subResource: "status" });
    expect(object).toMatchObject({ ...stored, status: { n: 2 } });
    expect(object.metadata).not.toHaveProperty("labels");
  });

  test("checks the status", async () => {
    const request = { oldObject: stored, object: { ...stored, status: { n: 9 } }, subResource: "status" };
    expect(fieldsOf(await admit(WITH_STATUS, request))).toEqual(["status.n"]);
  });
});

test.each([
  ["a change to spec", WITH_STATUS, { spec: { n: 2 } }, 4],
  ["a change to metadata", WITH_STATUS, { metadata: { name: "one", labels: { a: "b" } } }, 3],
  ["a change to a status that is a subresource", WITH_STATUS, { status: { n: 2 } }, 3],
  ["a change to a status that is none", PLAIN, { status: { n: 2 } }, 4],
])("counts the generation after %s", async (_, crd, change, generation) => {
  const { object } = await admit(crd, { oldObject: stored, object: { ...stored, ...change } });
  expect(object.metadata.generation).toBe(generation);
});

test.each([
  [{ spec: { n: 2 ** 31 - 1 }, status: { n: 0, selector: "a=b" } }, undefined],
  [{ spec: { n: -1 } }, [".spec.n"]],
  [{ spec: { n: 2 ** 31 } }, [".spec.n"]],
  [{ status: { n: "1", selector: {} } }, [".status.n", ".status.selector"]],
])("holds %j to what a Scale can show", async (content, fields) => {
  const scale = { specReplicasPath: ".spec.n", statusReplicasPath: ".status.n", labelSelectorPath: ".status.selector" };
  const crd = definitionOf(OPEN, { subresources: { scale } });
  expect(fieldsOf(await admit(crd, { object: widget(content) }))).toEqual(fields);
});

test.each([
  [{ name: "abc" }, undefined],
  [{ name: "abcd" }, ["metadata.name"]],
  [{ generateName: "a" }, ["metadata.name"]],
  [{ name: "A" }, ["metadata.name"]],
  [{ name: "a", labels: { "a b": "" } }, ["metadata.labels"]],
])("holds the metadata %j to its rules and to the schema", async (metadata, fields) => {
  const crd = definitionOf(struct({ metadata: struct({ name: { ...TEXT, maxLength: 3 } }) }));
  expect(fieldsOf(await admit(crd, { object: widget({ metadata }) }))).toEqual(fields);
});

test("explains a maximum that overflows an int64", async () => {
  const crd = definitionOf(struct({ spec: { ...INTEGER, maximum: 9223372036854775807n } }));
  const { status } = await admit(crd, { object: widget({ spec: 1 }) });
  expect(status.message).toContain("which Kubernetes reads as -9223372036854775808");
});

test("names an unknown field, and the one that was meant", async () => {
  const { warnings } = await admit(PLAIN, { object: widget({ sepc: {}, metadata: { name: "a", lables: {} } }) });
  expect(warnings.sort()).toEqual([
    'unknown field "metadata.lables" (did you mean labels?)',
    'unknown field "sepc" (did you mean spec?)',
  ]);
});

test("gives each object its own copy of a default", async () => {
  const admission = await createAdmission({
    resources: [definitionOf(struct({ spec: { ...OPEN, default: { a: [] } } }))],
  });
  const first: any = await admission.admit({ object: widget() });
  first.object.spec.a.push(1);
  expect(await admission.admit({ object: widget() })).toMatchObject({ object: { spec: { a: [] } } });
});

describe("versions", () => {
  function versioned(strategy = "None") {
    const crd = definitionOf(
      struct({ spec: struct({ both: { ...TEXT, default: "d" }, old: { ...TEXT, default: "d" } }) }),
    );
    const newer = struct({ spec: struct({ both: TEXT, new: TEXT }) });
    crd.spec.versions.push(versionOf("v2", newer, { deprecated: true }), versionOf("v3", newer, { served: false }));
    crd.spec.conversion = { strategy };
    return crd;
  }
  const object = widget({ spec: { new: "x" } }, "example.com/v2");

  test("an object is pruned and defaulted by the version that stores it", async () => {
    expect((await admit(versioned(), { object })).object.spec).toEqual({ both: "d" });
  });

  test("an object that a webhook would convert is left as admitted", async () => {
    expect((await admit(versioned("Webhook"), { object })).object.spec).toEqual({ new: "x" });
  });

  test("a deprecated version draws a warning", async () => {
    expect((await admit(versioned(), { object })).warnings).toEqual(["example.com/v2 Widget is deprecated"]);
  });

  test("a version that is not served is refused, with those that are", async () => {
    const { status } = await admit(versioned(), { object: widget({}, "example.com/v3") });
    expect(status).toMatchObject({ code: 404, message: expect.stringContaining("example.com/v2, example.com/v1") });
  });
});
