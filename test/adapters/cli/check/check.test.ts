import { describe, expect, test } from "vitest";
import { parseYamlDocuments } from "../../../../src/yaml/yaml.ts";
import { postern } from "../../../support/cli.ts";
import {
  ADD_TEAM,
  configMap,
  mutator,
  object,
  pod,
  policy,
  reportOf,
  widget,
  widgetDefinition,
  yaml,
} from "../samples.ts";

const check = (inputs, ...args) => reportOf(["check", ...args], { stdin: yaml(inputs.flat()) });
const checkWith = (resources, inputs, ...args) =>
  reportOf(["check", "--resources", "rules.yaml", ...args], {
    files: { "rules.yaml": yaml(resources.flat()) },
    stdin: yaml(inputs.flat()),
  });

const priorityClass = (name, fields) => object("scheduling.k8s.io/v1", "PriorityClass", name, { value: 7, ...fields });
const restricted = object(
  "v1",
  "Namespace",
  "shop",
  {},
  { labels: { "pod-security.kubernetes.io/enforce": "restricted" } },
);
const never = { expression: "false", message: "never" };

describe("inputs apply to each other", () => {
  const limited = policy(
    "limit",
    "pods",
    { expression: "object.metadata.name == params.data.name" },
    {
      spec: { paramKind: { apiVersion: "v1", kind: "ConfigMap" } },
      binding: { paramRef: { name: "limits", parameterNotFoundAction: "Allow" } },
    },
  );

  test.each([
    ["a CRD", [widget("a", { size: 6 }), widgetDefinition()], "server/rules"],
    ["a Namespace", [pod("a", {}, { namespace: "shop" }), restricted], "in-tree/PodSecurity"],
    [
      "a PriorityClass",
      [pod("a", { priority: 0 }), priorityClass("usual", { globalDefault: true })],
      "in-tree/Priority",
    ],
    ["a policy and its params", [pod("a"), ...limited, configMap("limits", { name: "b" })], "policy/limit"],
  ])("%s, in either order", async (_name, inputs, rule) => {
    for (const ordered of [inputs, inputs.toReversed()]) {
      const { summary, findings } = await check(ordered);
      expect(summary).toMatchObject({ denied: 1, admitted: inputs.length - 1 });
      expect(findings[0].rule).toBe(rule);
    }
  });

  test("--namespace places the object and what it looks up", async () => {
    const { results, verdicts } = await checkWith(
      [limited],
      [pod("a"), configMap("limits", { name: "b" })],
      "-n",
      "shop",
    );
    expect(verdicts).toEqual(["a: denied", "limits: admitted"]);
    expect(results[0].object.namespace).toBe("shop");
  });

  test("an object is not judged against itself, but is against its neighbour", async () => {
    const plugin = `export default { name: "one-only", reads: ["v1/ConfigMap"], validate({ cluster, deny }) {
      if (cluster.list("v1/ConfigMap").length > 0) deny("there is one already");
    } };`;
    const files = { "postern.yaml": "version: 1\nplugins: [./one-only.mjs]", "one-only.mjs": plugin };
    const run = async (...inputs) => (await reportOf(["check"], { files, stdin: yaml(inputs) })).verdicts;
    expect(await run(configMap("a"))).toEqual(["a: admitted"]);
    expect(await run(configMap("a"), configMap("b"))).toEqual(["a: denied", "b: denied"]);
  });

  test.each([
    ["CRD", [{ ...widgetDefinition(), spec: { group: "example.com" } }], /^spec\./],
    ["CRD rule", [widgetDefinition({ type: "integer", "x-kubernetes-validations": [{ rule: "self >" }] })], /rule$/],
    ["policy", policy("broken", "pods", { expression: "object." }), /^spec\.validations\[0\]\.expression$/],
    ["Namespace", [{ ...restricted, spec: 1 }], /^spec$/],
  ])("a broken %s is that input's fault", async (_name, broken, field) => {
    const { code, results } = await check([broken, pod("a", {}, { namespace: "shop" })]);
    expect(code).toBe(1);
    expect(results[0]).toMatchObject({
      verdict: "denied",
      findings: expect.arrayContaining([expect.objectContaining({ field: expect.stringMatching(field) })]),
    });
    expect(results.at(-1).verdict).toBe("admitted");
  });

  test("a policy that needs a cluster is admitted, and said not to apply", async () => {
    const { code, findings } = await check([
      policy("asks", "pods", { expression: "authorizer.path('/').check('get').allowed()" }),
    ]);
    expect(code).toBe(0);
    expect(findings[0].message).toContain("not enforced on the other inputs");
  });

  test("a broken policy of the project stops the run, with its place", async () => {
    const files = { "rules.yaml": yaml(policy("broken", "pods", { expression: "object." })) };
    const { code, stderr } = await postern(["check", "--resources", "rules.yaml"], { files, stdin: yaml(pod("a")) });
    expect(code).toBe(2);
    expect(stderr).toMatch(/^postern: rules\.yaml:\d+:\d+: .*spec\.validations\[0\]\.expression/);
  });

  test("resources that hold nothing are not passed over in silence", async () => {
    const options = { files: { "rules/README.md": "" }, stdin: yaml(pod("a")) };
    expect((await postern(["check", "--resources", "rules"], options)).stderr).toContain("rules holds no objects");
  });

  test("an input replaces the project's CRD, but not its policy", async () => {
    const inputs = [
      widget("a", { size: 6 }),
      widgetDefinition({ type: "integer" }),
      pod("b"),
      policy("p", "pods", { expression: "true" }),
    ];
    const { verdicts } = await checkWith([widgetDefinition(), policy("p", "pods", never)], inputs);
    expect(verdicts).toEqual(expect.arrayContaining(["a: admitted", "b: denied"]));
  });
});

describe("missing schemas", () => {
  test.each([
    ["is denied", widget("a"), [], 1, "denied"],
    ["is unchecked on request", widget("a"), ["--ignore-missing-schemas"], 0, "unchecked"],
    [
      "that was removed is denied",
      object("extensions/v1beta1", "Ingress", "a"),
      ["--ignore-missing-schemas"],
      1,
      "denied",
    ],
    [
      "that is misspelt is denied",
      object("networking.k8s.io/v1", "Ingres", "a"),
      ["--ignore-missing-schemas"],
      1,
      "denied",
    ],
  ])("a kind without one %s", async (_name, input, args, code, verdict) => {
    expect(await check([input], ...args)).toMatchObject({
      code,
      verdicts: [`a: ${verdict}`],
      summary: { admitted: 0 },
    });
  });

  test("a version that the CRD does not serve is denied", async () => {
    const { verdicts } = await checkWith(
      [widgetDefinition()],
      [object("example.com/v2", "Widget", "a")],
      "--ignore-missing-schemas",
    );
    expect(verdicts).toEqual(["a: denied"]);
  });

  test("the remedies are named once", async () => {
    const { stderr } = await check([widget("a"), widget("b")]);
    expect(stderr).toBe("postern: no CRD for 2 objects: see --catalog, --resources and --ignore-missing-schemas\n");
  });

  test("policies still judge an unchecked kind", async () => {
    const { findings } = await checkWith([policy("p", "widgets", never)], [widget("a")], "--ignore-missing-schemas");
    expect(findings).toMatchObject([{ severity: "error", message: "never" }]);
  });
});

describe("faults", () => {
  test.each([
    ["a misspelt field", pod("a", { hostNetwrk: true }), "spec.hostNetwrk", "hostNetwrk: true"],
    ["a missing field", pod("a", { containers: [{ name: "web" }] }), "spec.containers[0].image", "name: web"],
    ["a key with dots", configMap("a", { a: "x", "a.b": 1 }), /^data/, "a.b: 1"],
    [
      "a path that is not the JSON's",
      object("v1", "Service", "a", {
        spec: { type: "LoadBalancer", ports: [{ port: 1 }], loadBalancerSourceRanges: ["nope"] },
      }),
      "spec.LoadBalancerSourceRanges[0]",
      "nope",
    ],
  ])("%s is pointed at", async (_name, input, field, text) => {
    const inputs = [configMap("first"), object("v1", "List", "", { items: [configMap("second"), input] })];
    const [finding] = (await check(inputs)).findings;
    expect(finding.field).toMatch(field);
    expect(
      yaml(inputs)
        .split("\n")
        [finding.line - 1].slice(finding.column - 1),
    ).toBe(text);
  });

  test("every policy that denies is listed, with the line of its validation", async () => {
    const rules = [
      policy("one", "pods", [{ expression: "true" }, never]),
      policy("two", "pods", { expression: "object.spec.hostNetwork == false" }),
    ];
    const { findings } = await checkWith(rules, [pod("a", { hostNetwork: true })]);
    const lineOf = ({ ruleSource }) => yaml(rules.flat()).split("\n")[ruleSource.split(":")[1] - 1].trim();
    expect(findings.map(lineOf)).toEqual(['- expression: "false"', "- expression: object.spec.hostNetwork == false"]);
    expect(findings[1].line).toBe(yaml(pod("a")).split("\n").length);
  });

  test("of validations that share a message, the one for the kind is named", async () => {
    const forKind = (kind) => ({
      expression: `object.kind != '${kind}' || object.spec.hostname == 'a'`,
      messageExpression: "object.kind + ' has another name'",
    });
    const rules = [policy("p", "pods", [forKind("Job"), forKind("Pod")])];
    const input = pod("a", { hostname: "b" });
    const [{ ruleSource, line }] = (await checkWith(rules, [input])).findings;
    expect(yaml(rules.flat()).split("\n")[ruleSource.split(":")[1] - 1]).toContain("'Pod'");
    expect(yaml(input).split("\n")[line - 1]).toContain("hostname: b");
  });

  test.each([["Warn"], ["Audit"]])("a binding that is set to %s warns", async (action) => {
    const { code, findings } = await checkWith(
      [policy("p", "pods", never, { binding: { validationActions: [action] } })],
      [pod("a")],
    );
    expect(code).toBe(0);
    expect(findings).toMatchObject([
      { severity: "warning", rule: "policy/p", message: expect.stringMatching(/never$/) },
    ]);
  });

  test("every violation of a binding that only audits is shown", async () => {
    const audited = (name) => policy(name, "pods", [never, never], { binding: { validationActions: ["Audit"] } });
    const { findings } = await checkWith([audited("p"), audited("q")], [pod("a")]);
    expect(findings.map(({ rule }) => rule)).toEqual(["policy/p", "policy/p", "policy/q", "policy/q"]);
  });

  test.each([
    [{ kind: "ValidatingAdmisionPolicy" }, 'kind: there is no such kind (did you mean "ValidatingAdmissionPolicy"?)'],
    [{ apiVersion: "admissionregistration.k8s.io/v2" }, "apiVersion: expected admissionregistration.k8s.io/v1"],
    [{ apiVersion: "admission.k8s.io/v1" }, "apiVersion: expected the group admissionregistration.k8s.io"],
  ])("a policy with %j stops the load, as it would never run", async (slip, message) => {
    const files = { "p.json": { ...policy("p", "pods", never)[0], ...slip }, "a.json": pod("a") };
    const result = await postern(["check", "--resources", "p.json", "a.json"], { files });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test("postern.yml is found too", async () => {
    const files = { "postern.yml": { version: 1, resources: ["p.yaml"] }, "p.yaml": yaml(policy("p", "pods", never)) };
    expect(await postern(["check", "-"], { files, stdin: yaml(pod("a")) })).toMatchObject({ code: 1 });
  });

  test.each([["warn"], ["audit"]])("a policy in the mode %s warns", async (mode) => {
    const files = {
      "postern.yaml": { version: 1, resources: ["p.yaml"], modes: { p: mode } },
      "p.yaml": yaml(policy("p", "pods", never)),
    };
    const { code, findings } = await reportOf(["check"], { files, stdin: yaml(pod("a")) });
    expect(code).toBe(0);
    expect(findings).toMatchObject([
      { severity: "warning", rule: "policy/p", message: expect.stringContaining("would deny this: never") },
    ]);
  });
});

describe("flags", () => {
  test("--kubernetes-version picks the schemas", async () => {
    const input = pod("a", { hostnameOverride: "web" });
    expect((await check([input], "--kubernetes-version", "1.31")).findings[0].message).toContain("unknown field");
    expect((await check([input], "--kubernetes-version", "v1.34.3")).code).toBe(0);
  });

  test.each([
    [[], "postern system:authenticated"],
    [["--as", "ada", "--as-group", "ops"], "ada ops,system:authenticated"],
    [
      ["--as", "system:serviceaccount:ci:bot"],
      "system:serviceaccount:ci:bot system:serviceaccounts,system:serviceaccounts:ci,system:authenticated",
    ],
  ])("%j sets the user", async (args, message) => {
    const who = {
      expression: "false",
      messageExpression: "request.userInfo.username + ' ' + request.userInfo.groups.join(',')",
    };
    expect((await checkWith([policy("who", "pods", who)], [pod("a")], ...args)).findings).toMatchObject([{ message }]);
  });

  test("--diff says who changed what", async () => {
    const image = "op: 'replace', path: '/spec/containers/0/image', value: 'web:2'";
    const { results } = await checkWith(
      [mutator("a-team", "pods", ADD_TEAM), mutator("b-image", "pods", image)],
      [pod("a")],
      "--diff",
    );
    expect(results[0].changes).toContainEqual({ field: "spec.restartPolicy", to: "Always", rule: "server/defaults" });
    expect(results[0].changes.slice(-2)).toEqual([
      { field: "metadata.labels.team", to: "unowned", rule: "policy/a-team" },
      { field: "spec.containers[0].image", from: "web:1", to: "web:2", rule: "policy/b-image" },
    ]);
  });

  test("--explain says why a step did not match", async () => {
    const { results } = await checkWith([policy("p", "pods", never)], [configMap("a")], "--explain");
    expect(results[0].steps).toContainEqual({
      phase: "validate",
      rule: "policy/p",
      outcome: "skipped",
      notes: ["no rule matches the request"],
    });
  });

  test("--print gives the admitted manifests, and they can be applied", async () => {
    const job = object("batch/v1", "Job", "a", {
      spec: { template: { spec: pod("", { restartPolicy: "Never" }).spec } },
    });
    const files = { "rules.yaml": yaml(mutator("team", "jobs", ADD_TEAM)) };
    const { stdout, stderr } = await postern(["check", "--print", "--resources", "rules.yaml"], {
      files,
      stdin: yaml(job, configMap("BAD")),
    });
    expect(parseYamlDocuments(stdout)).toMatchObject([
      { metadata: { labels: { team: "unowned" } }, spec: { backoffLimit: 6 } },
    ]);
    expect(stdout).not.toMatch(/uid|namespace|last-applied/);
    expect(stderr).toContain("1 admitted, 1 denied");
    expect((await postern(["check"], { stdin: stdout })).code).toBe(0);
  });
});

describe("--old", () => {
  const template = (image, spec = {}) => ({
    metadata: { labels: { app: "a" } },
    spec: { containers: [{ name: "a", image }], ...spec },
  });
  const deployment = (spec) =>
    object("apps/v1", "Deployment", "a", {
      spec: { selector: { matchLabels: { app: "a" } }, template: template("a:1"), ...spec },
    });
  const job = (image, metadata) =>
    object("batch/v1", "Job", "a", { spec: { template: template(image, { restartPolicy: "Never" }) } }, metadata);
  const claim = object("v1", "PersistentVolumeClaim", "a", {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  });
  const boundClaim = (annotations) => ({
    ...claim,
    metadata: { name: "a", uid: "1", annotations },
    spec: { ...claim.spec, volumeName: "pv" },
  });
  const service = (port) => object("v1", "Service", "a", { spec: { ports: [{ port }] } });
  const labelled = { labels: { team: "a" } };
  const keepsTeam = policy("keep", "configmaps", { expression: "oldObject == null || has(object.metadata.labels)" });

  test.each([
    [
      "a new selector",
      deployment(),
      deployment({ selector: { matchExpressions: [{ key: "app", operator: "Exists" }] } }),
      "denied",
    ],
    [
      "a new strategy",
      deployment({ strategy: { type: "RollingUpdate" } }),
      deployment({ strategy: { type: "Recreate" } }),
      "admitted",
    ],
    ["a label on a Job, whose selector was generated", job("a:1"), job("a:1", labelled), "admitted"],
    ["a new image in a Job", job("a:1"), job("a:2"), "denied"],
    [
      "a new image in a Pod, which got tolerations",
      pod("a"),
      pod("a", { containers: [{ name: "web", image: "web:2" }] }),
      "admitted",
    ],
    ["a removed label", configMap("a", {}, labelled), configMap("a"), "denied"],
    [
      "an applied claim that has been bound",
      boundClaim({ "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(claim) }),
      claim,
      "admitted",
    ],
    ["a bound claim that another tool made", boundClaim(), claim, "admitted"],
    ["an export of a bound claim, without its volume", boundClaim(), { ...boundClaim(), spec: claim.spec }, "denied"],
    ["a new number for a Service's one port", service(80), service(81), "admitted"],
  ])("judges %s", async (_name, old, input, verdict) => {
    const files = { "old.yaml": yaml(old), "rules.yaml": yaml(keepsTeam) };
    const { results } = await reportOf(["check", "--old", "old.yaml", "--resources", "rules.yaml"], {
      files,
      stdin: yaml(input),
    });
    expect(results).toMatchObject([{ operation: "UPDATE", verdict }]);
  });

  test("an object with no old version in its namespace is created", async () => {
    const files = { "old.yaml": yaml(configMap("a", {}, { namespace: "other" })) };
    const { results } = await reportOf(["check", "--old", "old.yaml"], { files, stdin: yaml(configMap("a")) });
    expect(results).toMatchObject([{ operation: "CREATE" }]);
  });
});
