import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createApiServer } from "../../src/api/index.ts";
import { createAdmission, createApp } from "../../src/index.ts";
import { spellingOf } from "../../src/kube/json-spelling.ts";

const of = (text: string) => spellingOf(text, JSON.parse(text));

test.each([
  { name: "a key twice", text: '{"a":[0,{"b":1,"b":2}]}', duplicates: [["a", 1, "b"]] },
  { name: "a key twice in two spellings", text: '{"a" : 1, "\\u0061": 2}', duplicates: [["a"]] },
  { name: "nothing in one key of two objects", text: '{"a":{"a":1},"b":{"a":1}}' },
  { name: "nothing inside a string", text: '{"a":"{\\"b\\":1.0,\\"b\\":2}"}' },
  {
    name: "whole numbers with a point or an exponent",
    text: '{"a":[1,-1.0,1.5],"b":1e3 }',
    fractions: [["a", 1], ["b"]],
  },
])("finds $name", ({ text, duplicates = [], fractions = [] }) => {
  expect([of(text).duplicates, of(text).fractions]).toEqual([duplicates, fractions]);
});

test("finds a repeated key beside any value, and no other", () => {
  const check = (value, key: string, indent: number) => {
    const entry = `${JSON.stringify(key)}:${JSON.stringify(value, null, indent)}`;
    expect(of(`{${entry}}`).duplicates).toEqual([]);
    expect(of(`{${entry},${entry}}`).duplicates).toEqual([[key]]);
  };
  fc.assert(fc.property(fc.jsonValue(), fc.string(), fc.nat(2), check), { seed: 1, numRuns: 300 });
});

describe("a request's text", async () => {
  const app = createApp(await createAdmission({}));
  const lease = (spec: string) =>
    `{"apiVersion":"coordination.k8s.io/v1","kind":"Lease","metadata":{"name":"a"},"spec":{${spec}}}`;
  const post = (body: string) => ({ method: "POST", headers: { "content-type": "application/json" }, body });
  const admit = async (spec: string, fieldValidation: string) =>
    (await app.request("/admit", post(`{"fieldValidation":"${fieldValidation}","object":${lease(spec)}}`))).json();
  const twice = '"holderIdentity":"a","holderIdentity":"b"';

  test.each([
    {
      name: "warns of a repeated key",
      spec: twice,
      mode: "Warn",
      want: { warnings: ['duplicate field "spec.holderIdentity"'] },
    },
    { name: "refuses a repeated key under Strict", spec: twice, mode: "Strict", want: { status: { code: 400 } } },
    {
      name: "passes over a repeated key under Ignore",
      spec: twice,
      mode: "Ignore",
      want: { allowed: true, warnings: [] },
    },
    {
      name: "reads a repeated object over the earlier one",
      spec: '"holderIdentity":"a"},"spec":{"leaseTransitions":1',
      mode: "Ignore",
      want: { object: { spec: { holderIdentity: "a", leaseTransitions: 1 } } },
    },
    {
      name: "refuses 1.0 for an integer",
      spec: '"leaseTransitions":1.0',
      mode: "Ignore",
      want: { status: { code: 400 } },
    },
  ])("/admit $name", async ({ spec, mode, want }) => {
    expect(await admit(spec, mode)).toMatchObject(want);
  });

  test("the API refuses 1.0 for an integer, and a repeated object whose first value nests too deep", async () => {
    const api = await createApiServer({});
    const url = "https://cluster.example/apis/coordination.k8s.io/v1/namespaces/default/leases";
    const create = async (spec: string) => (await api.fetch(new Request(url, post(lease(spec))))).status;
    expect([await create('"leaseTransitions":1.0'), await create('"leaseTransitions":1')]).toEqual([400, 201]);
    expect(await create(`"holderIdentity":${"[".repeat(100_000)}${"]".repeat(100_000)}},"spec":{`)).toBe(400);
    await api.close();
  });

  const replace = (path: string, value: string) => `{"op":"replace","path":"${path}","value":${value}}`;
  const count = "/spec/leaseTransitions";
  test.each([
    { type: "merge-patch", body: '{"spec":{"leaseTransitions":1.0}}', code: 422 },
    { type: "strategic-merge-patch", body: '{"spec":{"leaseTransitions":1.0}}', code: 200 },
    { type: "json-patch", body: `[${replace(count, "1e2")}]`, code: 422 },
    { type: "json-patch", body: `[${replace("/spec", '{"leaseTransitions":1.0}')}]`, code: 422 },
    { type: "json-patch", body: `[${replace(count, "1.0")},${replace(count, "1")}]`, code: 200 },
  ])("the API answers $code to the $type $body", async ({ type, body, code }) => {
    const api = await createApiServer({});
    const url = "https://cluster.example/apis/coordination.k8s.io/v1/namespaces/default/leases";
    const { metadata } = await (await api.fetch(new Request(url, post(lease('"leaseTransitions":2'))))).json();
    const patch = { method: "PATCH", headers: { "content-type": `application/${type}+json` }, body };
    expect((await api.fetch(new Request(`${url}/${metadata.name}`, patch))).status).toBe(code);
    await api.close();
  });
});

test("a value that nests too deep is refused, though a repeat overwrites it", () => {
  const text = `{"data":${"[".repeat(1000)}${"]".repeat(1000)},"data":{}}`;
  expect(() => spellingOf(text, JSON.parse(text))).toThrow("it nests more than 1000 levels deep");
});
