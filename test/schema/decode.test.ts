import fc from "fast-check";
import { describe, expect, test } from "vitest";
import pack from "../../schemas/1.34.ts";
import { createAdmission } from "../../src/admission.ts";
import { copy, MAX_DEPTH } from "../../src/kube/json.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { decode } from "../../src/schema/decode/decode.ts";
import { deployment, pod } from "../kinds/support/workloads.ts";
import { writesOf } from "../kinds/support/writes.ts";
import { definitionOf, OPEN, widget } from "../support/definitions.ts";

const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "key" } };
const pods = writesOf(pod);
const container = pods.at("spec.containers[0]");

function reads(rows, path: string, pairs: [sent: unknown, stored: unknown][], unreadable: unknown[]) {
  const shown = (value) => (typeof value === "bigint" ? value : JSON.stringify(value));
  for (const [sent, stored] of pairs) rows.admits(`${path}: ${shown(sent)}`, { [path]: sent }, { [path]: stored });
  for (const sent of unreadable) rows.refuses(`${path}: ${shown(sent)}`, { [path]: sent }, "400");
}

describe("types", () => {
  reads(
    container,
    ".args",
    [
      [
        ["a", null],
        ["a", ""],
      ],
    ],
    ["a", [1], {}],
  );
  reads(container, ".tty", [[true, true]], ["true", 1]);
  reads(writesOf(deployment), "spec.replicas", [[2 ** 31 - 1, 2 ** 31 - 1]], [2 ** 31, 1.5, "1"]);
  reads(pods, "spec.terminationGracePeriodSeconds", [[2n ** 63n - 1n, 2n ** 63n - 1n]], [2n ** 63n, 1e19]);
  reads(
    container,
    ".livenessProbe.tcpSocket.port",
    [
      [80, 80],
      ["http", "http"],
    ],
    [80.5, 2 ** 31, true],
  );
  reads(
    container,
    ".resources.limits.memory",
    [
      [0.5, "500m"],
      [" 1.5Gi ", "1536Mi"],
      [null, "0"],
    ],
    ["1GB", "", "1\n", true],
  );
  reads(
    writesOf(secret),
    "data.a",
    [
      ["YW\r\nJj", "YWJj"],
      ["YR==", "YQ=="],
      [[97], "YQ=="],
      [null, ""],
    ],
    ["YQ", "-_-_", "YW Jj", [256], 1],
  );
  reads(
    writesOf(deployment),
    "spec.template.metadata.creationTimestamp",
    [
      ["2024-03-01T0:04:05,9+01:00", "2024-02-29T23:04:05Z"],
      ["2024-12-31T00:00:00Z", "2024-12-31T00:00:00Z"],
    ],
    [
      "2023-02-29T00:00:00Z",
      "2024-02-31T00:00:00Z",
      "2024-11-31T00:00:00Z",
      "2024-01-02",
      "2024-01-02t03:04:05Z",
      "",
      0,
    ],
  );
});

describe("nulls and empty values", () => {
  reads(pods, "spec.hostNetwork", [[false, undefined]], []);
  reads(
    container,
    ".securityContext",
    [
      [
        { privileged: false, runAsUser: 0 },
        { privileged: false, runAsUser: 0 },
      ],
      [null, undefined],
    ],
    [],
  );
  reads(container, ".env", [[[], undefined]], []);
  reads(
    container,
    ".resources",
    [
      [null, {}],
      [{ limits: {} }, {}],
    ],
    [],
  );
  reads(pods, "spec.nodeSelector", [[{ a: null }, { a: "" }]], []);
  reads(writesOf({ ...secret, apiVersion: "rbac.authorization.k8s.io/v1", kind: "Role" }), "rules", [[[], null]], []);
  writesOf(deployment)
    .until(33)
    .admits("no creation time, as null", {}, { "spec.template.metadata.creationTimestamp": null });
  writesOf(deployment)
    .since(34)
    .admits("no creation time", {}, { "spec.template.metadata.creationTimestamp": undefined });
});

describe("what is reported", async () => {
  const admission = await createAdmission({ resources: [definitionOf(OPEN)] });
  const admit = (object, fieldValidation?): Promise<any> => admission.admit({ object, fieldValidation });
  const misspelt = { ...pod, spec: { containers: [{ name: "web", image: "web:1", imagePullpolicy: "Never" }] } };
  const unknown = 'unknown field "spec.containers[0].imagePullpolicy" (did you mean imagePullPolicy?)';

  test.each([
    ["Strict", { allowed: false, status: { code: 400, message: expect.stringContaining(unknown) } }],
    ["Warn", { allowed: true, warnings: [unknown] }],
    ["Ignore", { allowed: true, warnings: [] }],
  ])("an unknown field under %s", async (fieldValidation, want) => {
    const result = await admit(misspelt, fieldValidation);
    expect(result).toMatchObject(want);
    expect(JSON.stringify(result.object ?? {})).not.toContain("imagePullpolicy");
  });

  test("a type error hides unknown fields", async () => {
    const { status } = await admit({ ...secret, extra: 1, immutable: "yes" }, "Strict");
    expect(status.message).toBe("the Secret cannot be read: immutable: expected true or false, but got a string");
  });

  test("a Secret's value stays out of the message", async () => {
    const { status } = await admit({ ...secret, data: { a: "hunter2!" }, stringData: { b: 271828 } });
    expect(status.message).toMatch(/data\.a.*stringData\.b/);
    expect(status.message).not.toMatch(/hunter2|271828/);
  });

  test("no more than 100 unknown fields are listed", async () => {
    const extras = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`extra${index}`, 1]));
    expect((await admit({ ...secret, ...extras })).warnings).toHaveLength(100);
  });

  test("__proto__ and constructor are ordinary keys", async () => {
    const data = { ["__proto__"]: "a", constructor: "b" };
    const { object, warnings } = await admit({
      ...secret,
      kind: "ConfigMap",
      data,
      ["__proto__"]: { immutable: true },
    });
    expect(Object.entries(object.data)).toEqual(Object.entries(data));
    expect(object.immutable).toBeUndefined();
    expect(warnings).toEqual(['unknown field "__proto__"']);
  });

  test("nesting past the limit is refused", async () => {
    let spec = {};
    for (let level = 0; level < 10 * MAX_DEPTH; level++) spec = { spec };
    expect((await admit(widget({ spec }))).status).toMatchObject({
      code: 400,
      message: expect.stringContaining("deep"),
    });
  });
});

test("decoding leaves its input alone, and changes nothing a second time", () => {
  const schemas = createSchemas(pack);
  const fitting = (schema, depth: number) => {
    if (depth === 0 || !(schema.properties || schema.items)) return fc.constantFrom(...samplesOf(schema));
    if (schema.items) return fc.array(fitting(schema.items, depth - 1), { maxLength: 2 });
    const fields = [...schema.properties].map(([name, field]) => [name, fitting(field, depth - 1)]);
    return fc.record(Object.fromEntries(fields), { requiredKeys: [], noNullPrototype: true });
  };
  const samplesOf = ({ type }) =>
    ({ string: ["", "a"], integer: [0, 1], boolean: [false, true], quantity: [1.5, "1024Ki"], array: [[], [null]] })[
      type
    ] ?? [null];

  const kinds = schemas.all().map((kind) => fc.tuple(fc.constant(kind), fitting(kind.root, 4)));
  const property = fc.property(fc.oneof(...kinds), ([kind, input]) => {
    const before = copy(input);
    const once = decode(kind, input);
    expect(input).toEqual(before);
    expect(decode(kind, once.object as any)).toEqual({ object: once.object, typeErrors: [], unknownFields: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
