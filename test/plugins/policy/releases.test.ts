import { expect, test } from "vitest";
import { createAdmission, createApp } from "../../../src/index.ts";
import { admitThrough } from "../../../src/testing/index.ts";
import {
  apply,
  configMap,
  jsonPatch,
  mutatingPolicy,
  pod,
  resourceRule,
  validatingPolicy,
} from "../../support/objects.ts";

const checking = (expression) => validatingPolicy("rule", { validations: [{ expression }] });
const onPods = (mutation, more = {}) =>
  mutatingPolicy("rule", { match: { resourceRules: [resourceRule(["pods"])] }, mutations: [mutation], ...more });

test.each([
  ["[2, 1].sort() == [1, 2]", "1.34", false],
  ["[2, 1].sort() == [1, 2]", "1.35", true],
  ["has(object.data.`a-b`)", "1.36", false],
  ["has(object.data.`a-b`)", "1.37", true],
  ["[1].includes(1)", "1.37", false],
])("a new policy with %s is admitted by %s: %s", async (expression, kubernetesVersion, allowed) => {
  const admission = await createAdmission({ kubernetesVersion });
  expect(await admission.admit({ object: checking(expression)[0] })).toMatchObject({ allowed });
});

test("a loaded policy may use includes()", async () => {
  const resources = checking("[1, 2].includes(2) && ![1].includes(2) && 'a'.includes('a') && !'ab'.includes('a')");
  expect(await (await createAdmission({ resources })).admit({ object: configMap() })).toMatchObject({ allowed: true });
});

test("a policy whose result has the type dyn is refused as an object, but runs once loaded", async () => {
  const resources = checking("object.immutable");
  const { admit } = await createAdmission({ resources });
  expect(((await admit({ object: resources[0] })) as any).status.message).toMatch(/but is dyn.*== true/);
  expect(await admit({ object: { ...configMap(), immutable: false } })).toMatchObject({ allowed: false });
  expect(await admit({ object: { ...configMap(), immutable: true } })).toMatchObject({ allowed: true });
});

const INITIALISERS = jsonPatch(
  "[JSONPatch{op: 'add', path: '/spec/tolerations', value: [Object.spec.tolerations{operator: 'Exists'}]}]",
);

test.each([
  ["1.36", { allowed: false, status: { code: 500 } }],
  ["1.37", { allowed: true }],
])(
  "a patch whose value is a list of initialisers, on %s, whatever the failure policy",
  async (kubernetesVersion, want) => {
    const admission = await createAdmission({
      kubernetesVersion,
      resources: onPods(INITIALISERS, { failurePolicy: "Ignore" }),
    });
    expect(await admission.admit({ object: pod() })).toMatchObject(want);
    expect(await admitThrough(createApp(admission), { object: pod() })).toMatchObject({ allowed: true });
  },
);

test.each([
  ["1.34", false],
  ["1.35", true],
])("a configuration is merged beside a repeated key by %s: %s", async (kubernetesVersion, allowed) => {
  const resources = onPods(apply("Object{metadata: Object.metadata{labels: {'a': 'b'}}}"));
  const object = pod({ containers: [{ name: "web", image: "web", env: [{ name: "A" }, { name: "A" }] }] });
  expect(await (await createAdmission({ kubernetesVersion, resources })).admit({ object })).toMatchObject({ allowed });
});
