import { describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import { definitionOf, struct } from "../../support/definitions.ts";

const string = { type: "string", maxLength: 20 };
const integer = { type: "integer" };
const object = (properties: object, ...rules: object[]) => ({
  type: "object",
  properties,
  "x-kubernetes-validations": rules,
});
const ruled = (schema: object, ...rules: object[]) => ({ ...schema, "x-kubernetes-validations": rules });
const list = (items: object, more = {}) => ({ type: "array", maxItems: 10, items, ...more });
const BY_NAME = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };

const definition = (spec: object) => definitionOf(struct({ spec }));

const widget = (spec: unknown) => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { name: "w", resourceVersion: "1" },
  spec,
});

async function admit(schema: object, spec: unknown, old?: unknown) {
  const admission = await createAdmission({ resources: [definition(schema)] });
  const update = old === undefined ? {} : { operation: "UPDATE" as const, oldObject: widget(old) };
  const result: any = await admission.admit({ object: widget(spec), ...update });
  const causes = result.status?.details.causes ?? [];
  return { causes, fields: causes.map(({ field }) => field), warnings: result.warnings };
}

describe("a rule sees a value as its schema types it", () => {
  test.each([
    [{ type: "number" }, 3, "self / 2.0 == 1.5"],
    [{ "x-kubernetes-int-or-string": true }, "50%", "type(self) == string"],
    [{ ...string, format: "byte" }, "YWI=", "self == b'ab'"],
    [{ ...string, format: "duration" }, "2d", "self == duration('48h')"],
    [{ ...string, format: "date" }, "2024-02-29", "self.getDate() == 29"],
    [list(string, { "x-kubernetes-list-type": "set" }), ["a", "b"], "self == ['b', 'a'] && size(self + ['a']) == 2"],
    [object({ "a-b": integer, if: integer }), { "a-b": 1, if: 2 }, "self.a__dash__b < self.__if__"],
    [object({ a: { ...string, nullable: true } }), { a: null }, "!has(self.a)"],
    [object({ a: { ...integer, default: 1 } }), {}, "self.a == 1"],
  ])("%j", async (schema, spec, rule) => {
    expect((await admit(ruled(schema, { rule }), spec)).fields).toEqual([]);
    expect((await admit(ruled(schema, { rule: `!(${rule})` }), spec)).fields).toEqual(["spec"]);
  });
});

describe("a failed rule", () => {
  test.each([
    [{}, { field: "spec", reason: "FieldValueInvalid", message: "Invalid value: failed rule: self.n < 1" }],
    [{ message: "too many" }, { message: "Invalid value: too many" }],
    [
      { message: "too many", messageExpression: "'%d is too many'.format([self.n])" },
      { message: "Invalid value: 5 is too many" },
    ],
    [{ message: "too many", messageExpression: "self.labels.absent" }, { message: "Invalid value: too many" }],
    [{ reason: "FieldValueForbidden" }, { reason: "FieldValueForbidden" }],
    [{ fieldPath: ".labels['a.b']" }, { field: "spec.labels[a.b]" }],
    [
      { rule: "self.labels.a == ''" },
      { message: expect.stringContaining("could not be evaluated (no such key: labels)") },
    ],
  ])("with %j", async (rule, cause) => {
    const schema = object(
      { n: integer, labels: { type: "object", additionalProperties: string } },
      { rule: "self.n < 1", ...rule },
    );
    expect((await admit(schema, { n: 5 })).causes).toMatchObject([cause]);
  });

  test("names the item and the key", async () => {
    const schema = list({ type: "object", additionalProperties: ruled(integer, { rule: "self > 0" }) });
    expect((await admit(schema, [{ a: 1 }, { "b.c": 0 }])).fields).toEqual(["spec[1][b.c]"]);
  });

  test("is not reached after a wrong type, but is after a value out of range", async () => {
    const schema = object({ n: { ...integer, minimum: 0 } }, { rule: "false" });
    expect((await admit(schema, { n: "1" })).fields).toEqual(["spec.n", undefined]);
    expect((await admit(schema, { n: -1 })).fields).toEqual(["spec.n", "spec"]);
  });

  test("that runs out of cost ends the run", async () => {
    const schema = ruled({ type: "string" }, { rule: "self.contains(self)" }, { rule: "false" });
    const { causes } = await admit(schema, "x".repeat(20_000));
    expect(causes).toMatchObject([{ message: expect.stringContaining("no further rule was run") }]);
  });
});

describe("on an update", () => {
  const growing = ruled(integer, { rule: "self >= oldSelf" });

  test("a transition rule runs only if there is an old value", async () => {
    const schema = object({ n: growing });
    expect((await admit(schema, { n: 1 }, { n: 2 })).fields).toEqual(["spec.n"]);
    expect((await admit(schema, { n: 1 }, {})).fields).toEqual([]);
    expect((await admit(schema, { n: 1 })).fields).toEqual([]);
  });

  test("optionalOldSelf runs it without one", async () => {
    const schema = ruled(integer, { rule: "oldSelf.hasValue() || self == 0", optionalOldSelf: true });
    expect((await admit(schema, 1)).fields).toEqual(["spec"]);
    expect((await admit(schema, 1, 0)).fields).toEqual([]);
  });

  test("the items of a map list are paired by key", async () => {
    const schema = list({ ...object({ name: string, n: growing }), required: ["name"] }, BY_NAME);
    const [a, b] = [(n) => ({ name: "a", n }), (n) => ({ name: "b", n })];
    expect((await admit(schema, [b(4), a(2)], [a(1), b(5)])).fields).toEqual(["spec[0].n"]);
  });

  test("a value that did not change draws only a warning", async () => {
    const schema = object({ n: ruled(integer, { rule: "self > 0", message: "must be positive" }), other: integer });
    expect(await admit(schema, { n: 0, other: 2 }, { n: 0, other: 1 })).toMatchObject({
      fields: [],
      warnings: ["spec.n: Invalid value: 0: must be positive"],
    });
    expect((await admit(schema, { n: -1 }, { n: 0 })).fields).toEqual(["spec.n"]);
  });

  test("a transition rule is never forgiven", async () => {
    expect((await admit(ruled(integer, { rule: "self > oldSelf" }), 1, 1)).fields).toEqual(["spec"]);
  });
});

describe("a broken CRD", () => {
  const RULE = "x-kubernetes-validations[0]";
  const fieldsOf = async (schema: object) => {
    const result: any = await (await createAdmission()).admit({ object: definition(schema) });
    return result.status?.details.causes.map(({ field }) =>
      field.replace("spec.validation.openAPIV3Schema.properties[spec].", ""),
    );
  };

  test.each([
    [
      object({ size: integer }, { rule: "self.sise > 0" }),
      `${RULE}.rule`,
      'column 6: unknown field "sise": did you mean "size"?',
    ],
    [ruled(integer, { rule: "self >" }), `${RULE}.rule`, "syntax error"],
    [ruled(integer, { rule: "dyn(self)" }), `${RULE}.rule`, "must be bool, but is dyn"],
    [
      ruled(integer, { rule: "true", messageExpression: "self" }),
      `${RULE}.messageExpression`,
      "must be string, but is int",
    ],
    [ruled(integer, { rule: "true", fieldPath: ".a" }), `${RULE}.fieldPath`, "the path of a field"],
    [ruled(integer, { rule: "true", reason: "Other" }), `${RULE}.reason`, "expected one of"],
    [
      ruled(integer, { rule: "true", optionalOldSelf: true }),
      `${RULE}.optionalOldSelf`,
      "only a rule that reads oldSelf",
    ],
    [list(ruled(integer, { rule: "self == oldSelf" })), `items.${RULE}.rule`, "no value inside a list"],
  ])("is neither loaded nor admitted: %j", async (schema, field, problem) => {
    await expect(createAdmission({ resources: [definition(schema)] })).rejects.toMatchObject({
      field: `spec.versions[0].schema.openAPIV3Schema.properties[spec].${field}`,
      message: expect.stringContaining(problem),
    });
    expect(await fieldsOf(schema)).toEqual([field]);
  });

  test("is not admitted if a rule could cost too much, though it can be loaded", async () => {
    const pairs = (maxItems?: number | bigint) =>
      ruled(list(integer, { maxItems }), { rule: "self.all(a, self.exists_one(b, a == b))" });
    expect(await fieldsOf(pairs(1000))).toBeUndefined();
    expect(await fieldsOf(pairs(2000))).toEqual([`${RULE}.rule`]);
    expect(await fieldsOf(pairs(2n ** 63n - 1n))).toContain(`${RULE}.rule`);
    expect((await admit(pairs(), [1, 1])).fields).toEqual(["spec"]);
  });

  test("is not loaded if a message is not text", async () => {
    const resources = [definition(ruled(integer, { rule: "true", message: 404 }))];
    await expect(createAdmission({ resources })).rejects.toThrow(
      `${RULE}.message: Invalid value: 404: expected a string`,
    );
  });

  test("is not admitted if a default fails its rule", async () => {
    expect(await fieldsOf(ruled({ ...integer, default: 0 }, { rule: "self > 0" }))).toEqual(["default"]);
  });
});
