import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { postern } from "../../support/cli.ts";
import { blocksOf } from "../../support/docs.ts";
import { constraint, exception, kyverno, requiring, rule, template, workload } from "../../support/foreign-policies.ts";
import { apply, configMap, pod, validatingPolicy } from "../../support/objects.ts";

const list = (...items) => ({ apiVersion: "v1", kind: "List", items });
const NO_HOST_PID = requiring("!object.spec.?hostPID.orValue(false)");
const LABELLING = kyverno("MutatingPolicy", {
  mutations: [apply("Object{metadata: Object.metadata{labels: {'a/b': 'c'}}}")],
});
const RESOURCES = list(pod(), pod({ hostPID: true }, { name: "bad" }), configMap());

function testOf(results, { policies = [NO_HOST_PID], files = {}, ...more }: any = {}) {
  const header = {
    apiVersion: "cli.kyverno.io/v1alpha1",
    kind: "Test",
    policies: ["../policy.yaml"],
    resources: ["pods.yaml"],
  };
  const own = {
    ...header,
    ...more,
    results: results.map((each) => ({ policy: "house-rule", resources: ["web"], ...each })),
  };
  const beside = Object.entries({ "kyverno-test.yaml": own, "pods.yaml": RESOURCES, ...files });
  return {
    "policy.yaml": list(...policies),
    ...Object.fromEntries(beside.map(([name, content]) => [`.kyverno-test/${name}`, content])),
  };
}

async function run(files) {
  const { code, stdout, stderr } = await postern(["test", "-o", "json"], { files });
  expect(stderr).toBe("");
  return { code, ...JSON.parse(stdout) };
}

describe("a Test", () => {
  const updating = requiring("oldObject.spec.hostPID && request.userInfo.username == 'ann'");
  const looking = requiring(
    "resource.Get('v1', 'configmaps', 'default', 'settings') != null && image.GetMetadata('a').tag == '1'",
  );
  const context = { spec: { resources: [configMap()], images: [{ image: "a", tag: "1" }] } };
  const [native] = validatingPolicy("house-rule", { validations: [{ expression: "false", message: "no maps" }] });

  test.each([
    ["a verdict", testOf([{ result: "fail", kind: "Pod", resources: ["default/bad"], isValidatingPolicy: true }])],
    ["a message", testOf([{ result: "fail", resources: ["bad"], message: "not here" }])],
    ["a resource that is not matched", testOf([{ result: "skip", resources: ["settings"] }])],
    ["an error", testOf([{ result: "error" }], { policies: [requiring("object.absent == 1")] })],
    ["a warning", testOf([{ result: "warn" }], { policies: [requiring("false", { validationActions: ["Warn"] })] })],
    [
      "an exception",
      testOf([{ result: "skip", resources: ["bad"] }], { exceptions: ["e.yaml"], files: { "e.yaml": exception({}) } }),
    ],
    [
      "a patched object",
      testOf([{ result: "pass", patchedResources: "p.yaml" }], {
        policies: [LABELLING],
        files: { "p.yaml": pod({}, { labels: { "a/b": "c" } }) },
      }),
    ],
    [
      "an old object and a user",
      testOf([{ result: "pass", oldResources: "o.yaml", userInfo: { username: "ann" } }], {
        policies: [updating],
        files: { "o.yaml": pod({ hostPID: true }) },
      }),
    ],
    [
      "a deletion",
      testOf([{ result: "fail", operation: "DELETE" }], {
        policies: [
          requiring("object != null", { match: { resourceRules: [rule(["pods"], { operations: ["DELETE"] })] } }),
        ],
      }),
    ],
    [
      "a context",
      testOf([{ result: "pass" }], { policies: [looking], context: "c.yaml", files: { "c.yaml": context } }),
    ],
    [
      "a Namespace's labels",
      testOf([{ result: "pass" }], {
        policies: [requiring("namespaceObject.metadata.labels.a == 'b'")],
        values: { namespaceSelector: [{ name: "default", labels: { a: "b" } }] },
      }),
    ],
    [
      "a response",
      testOf([{ result: "pass" }], {
        policies: [requiring("http.Get('https://a.example/x').ok == true")],
        apiCallResponses: [{ url: "https://a.example/x", response: { body: { ok: true } } }],
      }),
    ],
    [
      "one of Kubernetes' own policies, unbound",
      testOf([{ result: "fail", resources: ["settings"], message: "no maps" }], { policies: [native] }),
    ],
  ])("passes with %s", async (_, files) => {
    expect(await run(files)).toMatchObject({ code: 0, summary: { passed: 1, failed: 0, unsupported: 0 } });
  });

  test.each([
    ["another verdict", testOf([{ result: "pass", resources: ["bad"] }]), "expected pass, but got fail: not here"],
    ["another message", testOf([{ result: "fail", resources: ["bad"], message: "there" }]), 'a message with "there"'],
    [
      "an error in place of a violation",
      testOf([{ result: "fail" }], { policies: [requiring("object.absent == 1")] }),
      "got error",
    ],
    ["a denial that no rule reaches", testOf([{ result: "fail", resources: ["settings"] }]), "it does not match"],
    ["a missing policy", testOf([{ result: "skip", policy: "house-rules" }]), 'did you mean "house-rule"'],
    ["a missing resource", testOf([{ result: "skip", resources: ["gone"] }]), "have no resource gone"],
    ["a missing file", testOf([{ result: "pass" }], { resources: ["gone.yaml"] }), "gone.yaml: no such file"],
    [
      "a missing patched object",
      testOf([{ result: "pass", patchedResources: "p.yaml" }], { files: { "p.yaml": configMap() } }),
      "p.yaml has no Pod",
    ],
    [
      "a misspelt key",
      testOf([{ result: "pass", patchedResource: "p.yaml" }]),
      "results[0].patchedResource: unknown field",
    ],
    ["no results", testOf([]), "expects nothing"],
    ["a policy that does not compile", testOf([{ result: "skip" }], { policies: [requiring("1 +")] }), "policy.yaml:"],
    [
      "a slip in its kind",
      { "a.yaml": { apiVersion: "cli.kyverno.io/v1alpha1", kind: "Tset", results: [] } },
      "expects nothing",
    ],
    ["text that is no YAML", { "kyverno-test.yaml": "results: [" }, "line 1"],
  ])("fails with %s", async (_, files, message) => {
    const results = [{ status: "failed", message: expect.stringContaining(message) }];
    expect(await run(files)).toMatchObject({ code: 1, results });
  });

  test("counts what Postern does not run apart, and fails the run", async () => {
    const old = { apiVersion: "kyverno.io/v1", kind: "ClusterPolicy", metadata: { name: "old" } };
    const files = testOf([{ result: "pass" }, { result: "pass", policy: "old" }], { policies: [NO_HOST_PID, old] });
    expect(await run(files)).toMatchObject({ code: 1, summary: { passed: 1, failed: 0, unsupported: 1 } });
  });

  test("without policies is about postern.yaml, and asks each rule alone", async () => {
    const files = testOf([
      { result: "fail", resources: ["bad"] },
      { result: "fail", resources: ["bad"], policy: "own", message: "never" },
    ]);
    delete (files[".kyverno-test/kyverno-test.yaml"] as any).policies;
    const plugin = 'export default { name: "own", validate: ({ deny }) => deny("never") };';
    const config = { version: 1, resources: ["policy.yaml"], plugins: ["./own.mjs"] };
    expect(await run({ ...files, "own.mjs": plugin, "postern.yaml": config })).toMatchObject({
      code: 0,
      summary: { passed: 2 },
      untested: [],
    });
  });

  test("shows a diff, and the rules that no test made deny", async () => {
    const files = testOf([{ result: "pass", patchedResources: "p.yaml" }], {
      policies: [LABELLING],
      files: { "p.yaml": pod({}, { labels: { "a/b": "x" } }) },
    });
    const { stdout } = await postern(["test"], { files: { ...files, "untried.yaml": NO_HOST_PID } });
    expect(stdout).toContain('  - metadata.labels[a/b]: "x"\n  + metadata.labels[a/b]: "c"\n');
    expect(stdout).toMatch(
      /these rules deny:\n {2}ValidatingPolicy "house-rule" {2}spec.validations\[0\] {2}untried.yaml:\d+/,
    );
  });

  test("is written as JUnit", async () => {
    const { stdout } = await postern(["test", "-o", "junit"], {
      files: testOf([{ result: "pass", resources: ["web", "<gone>"] }]),
    });
    const tags: any[] = [];
    const parser = new SaxesParser();
    parser.on("opentag", (tag) => tags.push(tag));
    parser.write(stdout).close();
    expect(tags.map(({ name }) => name)).toEqual(["testsuites", "testsuite", "testcase", "testcase", "failure"]);
    expect(tags[0].attributes).toMatchObject({ tests: "2", failures: "1" });
  });
});

describe("a Suite", () => {
  const schema = { type: "object", properties: { most: { type: "integer" } } };
  const validations = [
    { expression: "false", message: "first" },
    { expression: "request.operation != 'DELETE'", message: "second" },
  ];
  const deletion = {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    request: { operation: "DELETE", oldObject: pod() },
  };
  const suiteOf = (assertions, { files = {}, ...more }: any = {}) => ({
    "suite.yaml": {
      apiVersion: "test.gatekeeper.sh/v1alpha1",
      kind: "Suite",
      tests: [
        {
          name: "rule",
          template: "t.yaml",
          constraint: "c.yaml",
          cases: [{ name: "case", object: "o.yaml", assertions }],
          ...more,
        },
      ],
    },
    "t.yaml": template({ validations }, { schema }),
    "c.yaml": constraint(),
    "o.yaml": pod(),
    ...files,
  });

  test.each([
    ["some violation", suiteOf([{ violations: "yes" }]), "passed"],
    [
      "a count of messages",
      suiteOf([
        { violations: 1, message: "^fi.st$" },
        { violations: "no", message: "second" },
      ]),
      "passed",
    ],
    ["a review of a deletion", suiteOf([{ violations: 2 }], { files: { "o.yaml": deletion } }), "passed"],
    [
      "an invalid constraint",
      suiteOf([{}], { invalid: true, files: { "c.yaml": constraint({ parameters: { most: "a" } }) } }),
      "passed",
    ],
    ["no violation", suiteOf([{ violations: false }]), "failed"],
    ["a valid constraint to be invalid", suiteOf([{}], { invalid: true }), "failed"],
    ["nothing", suiteOf([]), "failed"],
    [
      "no violation of Rego",
      suiteOf([{ violations: "no" }], { files: { "t.yaml": template({}, { target: { code: [] } }) } }),
      "unsupported",
    ],
  ])("that expects %s", async (_, files, status) => {
    expect(await run(files)).toMatchObject({ code: status === "passed" ? 0 : 1, results: [{ status }] });
  });

  test("that skips everything is an error", async () => {
    expect(await postern(["test"], { files: suiteOf([{}], { skip: true }) })).toMatchObject({ code: 2 });
  });
});

test("the example in the manual passes", async () => {
  const [{ code: policy }] = blocksOf("yaml", "apiVersion:").filter(({ name }) =>
    name.startsWith("docs/reference/policies.md"),
  );
  const [{ code: own }] = blocksOf("yaml", "# replica-limit.test.yaml");
  const sized = (name, replicas) => ({ ...workload("Deployment", {}, { name }), spec: { replicas } });
  const files = {
    "a.yaml": own,
    "replica-limit.yaml": policy,
    "deployments.yaml": list(sized("small", 1), sized("large", 11)),
  };
  expect(await run(files)).toMatchObject({ code: 0, summary: { passed: 2 }, untested: [] });
});

test.each([
  [["."], "found no Test or Suite"],
  [["policy.yaml"], "policy.yaml holds no Test or Suite"],
  [["gone"], "gone: no such file"],
])("%j is an error", async (paths, message) => {
  const result = await postern(["test", ...paths], { files: { "policy.yaml": NO_HOST_PID } });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
