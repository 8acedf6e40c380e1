import { expect, test } from "vitest";
import { webhookConfigurations } from "../../src/config/registration/configurations.ts";
import { createAdmission } from "../../src/index.ts";
import { fluid } from "../../src/plugins/index.ts";
import { constraint, template } from "../support/foreign-policies.ts";
import { resourceRule, validatingPolicy } from "../support/objects.ts";

const NAME = "kubernetes.io/metadata.name";
const is = (key, ...values) => ({ key, operator: "In", values });
const isNot = (key, ...values) => ({ key, operator: "NotIn", values });
const labelled = (...matchExpressions) => ({ matchExpressions });
const onPods = (name, match = {}, more = {}) => ({
  name,
  match: { kinds: ["v1/Pod"], ...match },
  mutate() {},
  ...more,
});
const policy = (name, spec = {}, binding = {}) =>
  validatingPolicy(name, { validations: [{ expression: "true" }], ...spec }, binding);

/** The webhooks that have rules, without what all of them share. */
async function registered(options, target = {}) {
  const pipeline = (await createAdmission(options)).loaded();
  return webhookConfigurations(pipeline, { url: "https://postern.example", prefix: "", ...target })
    .flatMap(({ webhooks }) => webhooks)
    .filter(({ rules }) => rules.length > 0)
    .map(({ failurePolicy, rules, namespaceSelector, objectSelector, matchConditions }) => ({
      failurePolicy,
      resources: rules.flatMap((rule) => rule.resources),
      namespaces: namespaceSelector.matchExpressions.slice(1),
      objects: objectSelector?.matchExpressions ?? [],
      conditions: matchConditions?.map(({ name }) => name) ?? [],
    }));
}
const hook = (failurePolicy, more = {}) => ({
  failurePolicy,
  resources: ["pods"],
  namespaces: [],
  objects: [],
  conditions: [],
  ...more,
});

test.each([
  { name: "a mode that is not enforced", plugins: [onPods("a")], modes: { a: "warn" }, want: [hook("Ignore")] },
  { name: "a tolerated failure", plugins: [onPods("a", {}, { failurePolicy: "Ignore" })], want: [hook("Ignore")] },
  {
    name: "both selectors",
    plugins: [onPods("a", { namespaceSelector: { matchLabels: { n: "1" } }, objectSelector: labelled(is("o", "2")) })],
    want: [hook("Fail", { namespaces: [is("n", "1")], objects: [is("o", "2")] })],
  },
  {
    name: "rules that a stricter one covers",
    plugins: [onPods("a", { objectSelector: labelled(is("o", "1")) }), onPods("b"), onPods("c")],
    modes: { c: "audit" },
    want: [hook("Fail")],
  },
  {
    name: "a tolerated rule around a strict one",
    plugins: [onPods("a"), onPods("b", { namespaceSelector: labelled(is("n", "1")) })],
    modes: { a: "audit" },
    want: [hook("Fail", { namespaces: [is("n", "1")] }), hook("Ignore", { namespaces: [isNot("n", "1")] })],
  },
  {
    name: "a rule that is enforced in one namespace",
    plugins: [onPods("a")],
    modes: { a: { default: "warn", enforce: ["shop"] } },
    want: [hook("Fail", { namespaces: [is(NAME, "shop")] }), hook("Ignore", { namespaces: [isNot(NAME, "shop")] })],
  },
  {
    name: "a rule that is enforced by a glob",
    plugins: [onPods("a")],
    modes: { a: { default: "warn", enforce: ["shop-*"] } },
    want: [hook("Fail")],
  },
  { name: "Fluid's two labels", plugins: [fluid()], want: [hook("Fail", { conditions: ["selected"] })] },
])("registers $name", async ({ name: _, want, ...options }) => {
  expect(await registered(options)).toEqual(want);
});

test("carries over a binding's rules, selectors and actions", async () => {
  const match = {
    resourceRules: [resourceRule(["*"], { apiGroups: [""] })],
    namespaceSelector: labelled(is("a", "1")),
  };
  const matchResources = { resourceRules: [resourceRule(["pods"])], namespaceSelector: labelled(is("b", "2")) };

  const resources = policy("p", { match }, { matchResources, validationActions: ["Warn"] });

  expect(await registered({ resources })).toEqual([hook("Ignore", { namespaces: [is("a", "1"), is("b", "2")] })]);
});

test.each([
  [["shop"], [is(NAME, "shop")]],
  [["shop", "team-*"], []],
])("carries over a constraint's namespaces %j, unless one is a glob", async (names, namespaces) => {
  const match = { kinds: [{ apiGroups: [""], kinds: ["Pod"] }], namespaces: names };
  const resources = [template({ validations: [{ expression: "false" }] }), constraint({ match })];

  expect(await registered({ resources })).toMatchObject([{ namespaces }]);
});

test("failurePolicy: Ignore in the registration holds for every rule", async () => {
  expect(await registered({ plugins: [onPods("a")] }, { failurePolicy: "Ignore" })).toEqual([hook("Ignore")]);
});

test("asks only for the label when there are too many selectors", async () => {
  const team = (_, index) => onPods(`p${index}`, { namespaceSelector: labelled(is("team", `t${index}`)) });

  expect(await registered({ plugins: Array.from({ length: 500 }, team) })).toEqual([
    hook("Fail", { namespaces: [{ key: "team", operator: "Exists" }] }),
  ]);
});
