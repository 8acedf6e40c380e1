import { expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { configMap, jsonPatch, mutatingPolicy, resourceRule, validatingPolicy } from "../support/objects.ts";

const VALUE = "hunter2-and-a-good-deal-more";
const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { p: VALUE } };
const match = { resourceRules: [resourceRule(["secrets"])] };
const parse = ({ data }) => JSON.parse(atob(data.p));
// Searching an error for the whole value would not find this.
const part = (variable) => `${variable}.data.p.substring(0, 12)`;
const asParam = [{ paramKind: { apiVersion: "v1", kind: "Secret" } }, { paramRef: { name: "db" } }];

const LEAKS = {
  "a validation": {
    object: secret,
    resources: validatingPolicy("p", { match, validations: [{ expression: `int(${part("object")}) > 0` }] }),
  },
  "a match condition": {
    object: secret,
    resources: validatingPolicy("p", {
      match,
      matchConditions: [{ name: "c", expression: `int(${part("object")}) > 0` }],
      validations: [{ expression: "true" }],
    }),
  },
  "a patch that does not apply": {
    object: secret,
    resources: mutatingPolicy("p", {
      match,
      mutations: [jsonPatch(`[JSONPatch{op: 'remove', path: '/a/' + ${part("object")}}]`)],
    }),
  },
  "a param": {
    resources: [
      secret,
      ...validatingPolicy(
        "p",
        { ...asParam[0], validations: [{ expression: `int(${part("params")}) > 0` }] },
        asParam[1],
      ),
    ],
  },
  "a plugin's throw": { object: secret, plugins: [{ name: "p", validate: ({ object }) => parse(object) }] },
  "a lookup": {
    resources: [secret],
    plugins: [{ name: "p", validate: async ({ cluster }) => parse(await cluster.get("v1/Secret", "db")) }],
  },
  "a lookup by the resource's name": {
    resources: [secret],
    plugins: [{ name: "p", validate: async ({ cluster }) => parse(await cluster.get("v1/secrets", "db")) }],
  },
  "a value that an earlier plugin copied in": {
    resources: [secret],
    plugins: [
      {
        name: "copy",
        mutate: async ({ object, cluster }) => void (object.data = (await cluster.list("v1/Secret"))[0].data),
      },
      { name: "p", validate: ({ object }) => parse(object) },
    ],
  },
};

test.each(Object.keys(LEAKS).flatMap((name) => ["enforce", "warn", "audit"].map((mode) => [name, mode])))(
  "the error of %s is withheld in %s mode",
  async (name, mode) => {
    const { object = configMap({ k: "v" }), ...options } = LEAKS[name];
    const events = [];
    const admission = await createAdmission({ ...options, modes: { p: mode }, observe: (event) => events.push(event) });
    const { object: _, patch: __, trace, ...result }: any = await admission.admit({ object }, { trace: true });
    const told = JSON.stringify([result, events, trace.map(({ patch: _, ...entry }) => entry)]);
    expect(told).not.toMatch(/hunter|aHVudGVy/);
    expect(told).toContain("withheld");
  },
);

test("so is the error of a plugin that kept a Secret from an earlier request", async () => {
  let kept;
  const validate = async ({ cluster }) => (kept ? parse(kept) : (kept = await cluster.get("v1/Secret", "db")));
  const { admit } = await createAdmission({ resources: [secret], plugins: [{ name: "p", validate }] });
  await admit({ object: configMap() });
  expect(((await admit({ object: configMap() })) as any).status.message).toMatch(/failed: the error is withheld/);
});

test("an author's own message reaches the client, and not the log", async () => {
  const events = [];
  const plugins = [{ name: "p", validate: ({ object, deny }) => deny(`too weak: ${atob(object.data.p)}`) }];
  const { admit } = await createAdmission({ plugins, modes: { p: "warn" }, observe: (event) => events.push(event) });
  expect((await admit({ object: secret })).warnings).toEqual([`p would deny this: too weak: ${VALUE}`]);
  expect(JSON.stringify(events)).not.toContain("hunter");
});

test("the errors of a plugin that touched no Secret are told", async () => {
  const plugins = [
    { name: "reader", validate: async ({ cluster }) => void (await cluster.get("v1/Secret", "db")) },
    { name: "p", validate: () => Promise.reject(new Error("out of order")) },
  ];
  const result: any = await (await createAdmission({ resources: [secret], plugins })).admit({ object: configMap() });
  expect(result.status.message).toContain("out of order");
});

test.each(["warn", "audit"])("in %s mode an author's message stays out of the cluster's audit log", async (mode) => {
  const plugins = [{ name: "p", validate: ({ object, deny }) => deny(`too weak: ${atob(object.data.p)}`) }];
  const { admit } = await createAdmission({ plugins, modes: { p: mode as any } });
  expect((await admit({ object: secret })).auditAnnotations).toEqual({
    [`p/${mode}`]: "withheld, as it may quote a Secret",
  });
});

test("a notice about a loaded Secret quotes no key, which may be a value out of place", async () => {
  const messages = [];
  const resources = [{ ...secret, [`password:${VALUE}`]: null }];
  await createAdmission({ resources, observe: (event: any) => messages.push(event.message) });
  expect(messages).toEqual(['Secret "db": an unknown field is left out']);
});
