import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import fc from "fast-check";
import { expect, test } from "vitest";
import pack from "../../schemas/1.34.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { decodeProtobuf } from "../../src/schema/protobuf/decode.ts";
import { ProtobufError } from "../../src/schema/protobuf/message.ts";
import { definitionOf, OPEN } from "../support/definitions.ts";

const schemas = createSchemas(pack, [definitionOf(OPEN)]);

/** Fields by number: a bigint is a varint, a number a double, a list repeats its field, and an object is a message. */
function encode(fields): Uint8Array {
  const writer = new BinaryWriter();
  for (const [number, values] of Object.entries(fields)) {
    for (const value of [values].flat() as any[]) {
      if (typeof value === "bigint") writer.tag(+number, WireType.Varint).int64(value);
      else if (typeof value === "number") writer.tag(+number, WireType.Bit64).double(value);
      else if (typeof value === "string") writer.tag(+number, WireType.LengthDelimited).string(value);
      else writer.tag(+number, WireType.LengthDelimited).bytes(value instanceof Uint8Array ? value : encode(value));
    }
  }
  return writer.finish();
}

function body(kindName: string, fields): Uint8Array {
  const [, apiVersion, kind] = /(.*)\/(.*)/.exec(kindName);
  return Buffer.concat([Buffer.from("k8s\0"), encode({ 1: { 1: apiVersion, 2: kind }, 2: fields })]);
}

const podSpec = (spec) => body("v1/Pod", { 2: spec });
const container = (fields) => podSpec({ 2: fields });
const crdSchema = (schema) =>
  body("apiextensions.k8s.io/v1/CustomResourceDefinition", { 2: { 7: { 4: { 1: schema } } } });
const inCrd = "spec.versions.0.schema.openAPIV3Schema";
const at = (object, path: string) => path.split(".").reduce((value, key) => value[key], object);

const CASES: [string, Uint8Array, string, unknown][] = [
  [
    "empty values are left out",
    container({ 1: "a", 2: "", 16: 0n }),
    "spec.containers",
    [{ name: "a", resources: {} }],
  ],
  ["a pointer's zero stays", container({ 15: { 2: 0n } }), "spec.containers.0.securityContext", { privileged: false }],
  ["embedded structs", podSpec({ 1: { 1: "v", 2: { 2: {} } } }), "spec.volumes", [{ name: "v", emptyDir: {} }]],
  ["a negative int32", podSpec({ 25: -5n }), "spec.priority", -5],
  ["an int64 beyond 2^53", podSpec({ 5: 2n ** 60n + 1n }), "spec.activeDeadlineSeconds", 2n ** 60n + 1n],
  ["a list of integers", podSpec({ 14: { 4: [1n, 2n] } }), "spec.securityContext.supplementalGroups", [1, 2]],
  ["a packed list", podSpec({ 14: { 4: Uint8Array.of(1, 2) } }), "spec.securityContext.supplementalGroups", [1, 2]],
  ["a quantity", podSpec({ 32: { 1: "cpu", 2: { 1: "0.5" } } }), "spec.overhead", { cpu: "500m" }],
  ["a port's name", body("v1/Service", { 2: { 1: { 4: { 1: 1n, 3: "http" } } } }), "spec.ports.0.targetPort", "http"],
  ["a port's number", body("v1/Service", { 2: { 1: { 4: { 1: 0n, 2: 80n } } } }), "spec.ports.0.targetPort", 80],
  ["a time", body("v1/Pod", { 1: { 8: { 1: 60n } } }), "metadata.creationTimestamp", "1970-01-01T00:01:00Z"],
  ["the zero time", body("v1/Pod", { 1: { 8: {} } }), "metadata", {}],
  ["microseconds", body("v1/Event", { 10: { 1: 1n, 2: 2000n } }), "eventTime", "1970-01-01T00:00:01.000002Z"],
  ["bytes", body("v1/Secret", { 2: { 1: "a", 2: Uint8Array.of(255) } }), "data", { a: "/w==" }],
  ["a BOM in text", body("v1/ConfigMap", { 2: { 1: "a", 2: "\ufeffé" } }), "data.a", "\ufeffé"],
  ["__proto__", body("v1/ConfigMap", { 2: { 1: "__proto__", 2: "x" } }), "data", JSON.parse('{"__proto__":"x"}')],
  [
    "field sets",
    body("v1/Pod", { 1: { 17: { 7: { 1: '{"f:a":{}}' } } } }),
    "metadata.managedFields.0.fieldsV1",
    { "f:a": {} },
  ],
  [
    "a map of lists",
    body("authorization.k8s.io/v1/SubjectAccessReview", { 2: { 5: { 1: "k", 2: { 1: ["a", "b"] } } } }),
    "spec.extra",
    { k: ["a", "b"] },
  ],
  [
    "a message sent twice",
    body("v1/Pod", { 1: [{ 1: "a", 3: "n" }, { 1: "b" }] }),
    "metadata",
    { name: "b", namespace: "n" },
  ],
  ["an unknown field", body("v1/Pod", { 1: { 1: "a", 999: "x" } }), "metadata", { name: "a" }],
  ["any group's DeleteOptions", body("apps/v1/DeleteOptions", { 1: 0n }), "gracePeriodSeconds", 0],
  ["a CRD's default and bound", crdSchema({ 8: { 1: "[1]" }, 9: 1.5 }), inCrd, { default: [1], maximum: 1.5 }],
  ["a CRD's items", crdSchema({ 24: { 1: { 5: "string" } } }), inCrd, { items: { type: "string" } }],
  ["a CRD's boolean schema", crdSchema({ 30: { 1: 0n } }), inCrd, { additionalProperties: false }],
  [
    "a CRD's map",
    crdSchema({ 30: { 1: 1n, 2: { 5: "string" } } }),
    inCrd,
    { additionalProperties: { type: "string" } },
  ],
];

test.each(CASES)("reads %s", (_, bytes, path, want) => {
  expect(at(decodeProtobuf(bytes, schemas), path)).toEqual(want);
});

const nested = (levels: number) => Array.from({ length: levels }).reduce((inner) => encode({ 28: inner }), {});

test.each([
  ["JSON", Buffer.from("{}"), 'does not start with "k8s'],
  ["a body that is cut off", container({ 1: "name" }).subarray(0, -1), "cut off"],
  ["a wrong wire type", container({ 1: 1n }), "spec.containers[0].name: expected text"],
  ["a bad quantity", podSpec({ 32: { 1: "cpu", 2: { 1: "much" } } }), "spec.overhead"],
  ["a time out of range", body("v1/Pod", { 1: { 8: { 1: 2n ** 62n } } }), "creationTimestamp: expected a time"],
  ["bad JSON inside", crdSchema({ 8: { 1: "{" } }), "default: expected JSON"],
  ["deep nesting", crdSchema(nested(3000)), "nests more than 1000 levels"],
  ["an unknown kind", body("v1/Nothing", {}), 'no kind "Nothing"'],
  ["a custom resource", body("example.com/v1/Widget", {}), "as JSON or YAML"],
])("refuses %s", (_, bytes, message) => {
  expect(() => decodeProtobuf(bytes, schemas)).toThrow(message);
});

test("a damaged body is read or refused, and never crashes", () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.constantFrom(...CASES), edits, ([, original], changes) => {
    const bytes = Uint8Array.from(original);
    for (const [fromEnd, byte] of changes) bytes[bytes.length - 1 - (fromEnd % 16)] = byte;
    try {
      expect(decodeProtobuf(bytes, schemas).kind).toBeTypeOf("string");
    } catch (error) {
      expect(error).toBeInstanceOf(ProtobufError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 3000) });
});
