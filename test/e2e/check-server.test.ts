import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LAST_APPLIED } from "../../src/patch/last-applied.ts";
import {
  ADD_TEAM,
  configMap,
  deployment,
  mutator,
  object,
  pod,
  policy,
  reportOf,
  widget,
  widgetDefinition,
  yaml,
} from "../adapters/cli/samples.ts";
import { startApiServer } from "../support/api-server.ts";

const service = (port) =>
  object("v1", "Service", "web", { spec: { type: "NodePort", ports: [{ port, nodePort: 30080 }] } });
const priorityClass = (name) => object("scheduling.k8s.io/v1", "PriorityClass", name, { value: 7 });

let server;

beforeAll(async () => {
  server = await startApiServer();
  await server.apply(
    widgetDefinition(),
    priorityClass("live"),
    { ...service(80), metadata: { name: "web", annotations: { [LAST_APPLIED]: JSON.stringify(service(80)) } } },
    { ...configMap("frozen", { a: "1" }), immutable: true },
    object("v1", "Namespace", "shop", {}, { labels: { tier: "strict" } }),
    object("v1", "Namespace", "warns", {}, { labels: { "pod-security.kubernetes.io/warn": "restricted" } }),
  );
});

afterAll(() => server?.stop());

function run(command, rules, inputs, ...args) {
  const files = { "rules.yaml": yaml(rules.flat()) };
  const resources = rules.length > 0 ? ["--resources", "rules.yaml"] : [];
  return reportOf([...command, "--kubeconfig", server.kubeconfig, ...resources, ...args], {
    files,
    stdin: yaml(inputs),
  });
}

describe("check --server", () => {
  const check = (inputs, ...args) => run(["check", "--server"], [], inputs, ...args);

  test.each([
    ["a kind whose CRD only the cluster has", widget("a", { size: 1 }), { verdict: "admitted" }],
    ["a class that only the cluster has", pod("a", { priorityClassName: "live" }), { verdict: "admitted" }],
    ["a generated name", configMap(undefined, {}, { generateName: "a-" }), { verdict: "admitted" }],
    [
      "an unknown field",
      pod("a", { hostNetwrk: true }),
      { verdict: "denied", findings: [{ field: "spec.hostNetwrk", line: 9 }] },
    ],
    [
      "a value out of range",
      widget("a", { size: 6 }),
      { verdict: "denied", findings: [{ field: "spec.size", line: 6 }] },
    ],
    ["a wrong type", service("80"), { verdict: "denied", findings: [{ field: "spec.ports[0].port", line: 8 }] }],
    ["an edit of an existing object", service(81), { verdict: "admitted", operation: "UPDATE" }],
    [
      "an edit that is not allowed",
      configMap("frozen", { a: "2" }),
      { verdict: "denied", operation: "UPDATE", findings: [{ field: "data" }] },
    ],
    ["a missing namespace", configMap("a", {}, { namespace: "absent" }), { verdict: "denied" }],
    ["an unserved kind", object("example.org/v1", "Gadget", "a"), { verdict: "denied" }],
    [
      "a warning",
      pod("a", {}, { namespace: "warns" }),
      { verdict: "admitted", findings: [{ message: expect.stringContaining('"restricted:latest"') }] },
    ],
  ])("judges %s", async (_name, input, want) => {
    expect((await check([input])).results).toMatchObject([want]);
  });

  test.each([
    ["Namespace", [configMap("a", {}, { namespace: "new" }), object("v1", "Namespace", "new")]],
    ["PriorityClass", [pod("a", { priorityClassName: "new" }), priorityClass("new")]],
    [
      "CustomResourceDefinition",
      JSON.parse(JSON.stringify([widget("a"), widgetDefinition()]).replaceAll("example.com", "example.net")),
    ],
  ])("what needs a %s among the inputs is checked locally", async (kind, inputs) => {
    const { code, findings } = await check(inputs);
    expect(code).toBe(0);
    expect(findings).toMatchObject([
      { severity: "warning", message: expect.stringMatching(`local schemas only.*${kind}`) },
    ]);
  });

  test("the project's policies judge what the cluster would store", async () => {
    const rules = [policy("low", "pods", { expression: "object.spec.priority < 7" })];
    const { findings } = await run(["check", "--server"], rules, [pod("a", { priorityClassName: "live" })]);
    expect(findings).toMatchObject([{ severity: "error", rule: "policy/low" }]);
  });

  test.each([
    ["a new object", configMap("a"), "CREATE admitted"],
    ["an edit", service(81), "UPDATE admitted"],
    ["an edit that is not allowed", { ...configMap("frozen", { a: "2" }), immutable: true }, "UPDATE denied"],
    ["an unknown field", pod("a", { hostNetwrk: true }), "CREATE denied"],
  ])("each other way judges %s", async (_name, input, want) => {
    for (const via of ["server-side", "create"]) {
      const [{ operation, verdict }] = (await check([input], "--via", via)).results;
      expect(`${operation} ${verdict}`, via).toBe(want);
    }
  });

  test("a workload's Pods meet the cluster's Namespace", async () => {
    const rules = [policy("strict", "pods", { expression: "!has(namespaceObject.metadata.labels.tier)" })];
    const { findings } = await run(["check", "--server"], rules, [deployment("a", {}, {}, { namespace: "shop" })]);
    expect(findings).toMatchObject([{ severity: "error", rule: "policy/strict" }]);
  });

  test("a user without permission gets no verdict", async () => {
    expect(await check([configMap("a")], "--as", "nobody")).toMatchObject({ code: 2, verdicts: ["a: failed"] });
  });

  test("it never writes", async () => {
    const state = () => server.kubectl(["get", "services,configmaps", "--namespace=default", "--output=json"]);
    const before = await state();
    expect((await check([service(82), configMap("new")])).verdicts).toEqual(["web: admitted", "new: admitted"]);
    expect(await state()).toBe(before);
  });
});

describe("audit", () => {
  test("finds the offenders among more than a page of objects", async () => {
    for (let batch = 0; batch < 26; batch++) {
      const names = Array.from({ length: 20 }, (_, index) => `item-${batch * 20 + index}`);
      await Promise.all(
        names.map((name) => server.request("POST", "/api/v1/namespaces/shop/configmaps", configMap(name))),
      );
    }
    const strict = { matchResources: { namespaceSelector: { matchLabels: { tier: "strict" } } } };
    const rules = [
      policy(
        "no-99",
        "configmaps",
        { expression: "!object.metadata.name.matches('^(item-99|frozen)$')" },
        { binding: strict },
      ),
    ];
    const { code, summary, verdicts } = await run(["audit"], rules, []);
    expect(code).toBe(1);
    expect(verdicts.filter((verdict) => verdict.endsWith("denied"))).toEqual(["item-99: denied"]);
    expect(summary.admitted).toBeGreaterThanOrEqual(520);
  });

  test("says what would change in a custom resource, and changes nothing", async () => {
    await server.apply(widget("stored", { size: 1 }));
    const { code, results } = await run(["audit"], [mutator("team", "widgets", ADD_TEAM)], []);
    expect(code).toBe(0);
    expect(results).toMatchObject([{ verdict: "changed", changes: [{ field: "metadata.labels.team" }] }]);
    expect(await server.kubectl(["get", "widget", "stored", "--output=jsonpath={.metadata.labels}"])).toBe("");
  });

  test("a rule on everything can read every kind", async () => {
    const { summary, results } = await run(["audit"], [policy("all", "*", { expression: "true" })], []);
    expect(summary).toMatchObject({ failed: 0, denied: 0 });
    expect(results.map(({ object }) => object.kind)).toEqual(
      expect.arrayContaining(["Namespace", "ClusterRole", "Service"]),
    );
  });
});
