// What needs no other program. test/e2e/repositories.test.ts has kustomize, Helm and Git.
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { folderWith, postern } from "../../../support/cli.ts";
import { configMap, object, reportOf, widget, yaml } from "../samples.ts";

const [good, bad] = [yaml(configMap("good")), yaml(configMap("BAD"))];

describe("leaving things out", () => {
  test.each([
    ["--exclude", {}, ["--exclude", "drafts/**", "."]],
    ["--exclude with a choice", {}, ["--exclude", "./{drafts,other}", "."]],
    ["--exclude of a file that is named", {}, ["--exclude", "bad.yaml", "good.yaml", "drafts/bad.yaml"]],
    [".gitignore", { ".gitignore": "drafts/\r\n" }, ["."]],
    ["a .gitignore further down", { "drafts/.gitignore": "*" }, ["."]],
    ["postern.yaml", { "postern.yaml": "version: 1\ncheck: {paths: [.], exclude: [/drafts]}" }, []],
  ])("%s", async (_name, more, args) => {
    const files = { "good.yaml": good, "drafts/bad.yaml": bad, ...more };
    expect((await reportOf(["check", ...args], { files })).verdicts).toEqual(["good: admitted"]);
  });

  test("a folder that Git ignores is checked when it is named", async () => {
    const files = { ".git/HEAD": "", ".gitignore": "out/", "out/bad.yaml": bad };
    expect((await reportOf(["check", "out"], { files })).verdicts).toEqual(["BAD: denied"]);
  });

  test.each([
    ["with a reason", `# postern: skip not deployed yet\n${bad}`, "unchecked", "skipped: not deployed yet"],
    ["without one", `# postern: skip\n${good}`, "denied", "say why"],
    ["inside a value", `${bad.replace("data: {}", "data:\n  a: |\n    # postern: skip this")}`, "denied", "BAD"],
  ])("a comment %s", async (_name, text, verdict, message) => {
    const { results } = await reportOf(["check"], { stdin: `${text}---\n${bad.replace("BAD", "WORSE")}` });
    expect(results).toMatchObject([
      { verdict, findings: [{ message: expect.stringContaining(message) }] },
      { verdict: "denied" },
    ]);
  });
});

test.each([
  [["--fail-on-warning"], {}, 1],
  [[], { "postern.yaml": "version: 1\ncheck: {failOnWarning: true}" }, 1],
  [[], {}, 0],
])("a warning with %j and %j exits with %d", async (args, files, code) => {
  expect((await postern(["check", ...args], { files, stdin: `${good}data: {}\n` })).code).toBe(code);
});

test.each([
  ["kustomization.yaml", "resources: [a.yaml]", "kustomize or kubectl"],
  ["Chart.yaml", "apiVersion: v2\nname: a", "helm"],
])("%s without its program is an error", async (name, text, program) => {
  const run = await postern(["check", "."], { files: { [name]: text, "a.yaml": good }, env: { PATH: folderWith() } });
  expect(run).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(new RegExp(`${name} .* with ${program}.* PATH`)),
  });
});

test.each([
  ["a remote base", { "kustomization.yaml": "resources: [https://git.example/a//b]" }, "--allow-remote"],
  [
    "a remote patch of a transformer",
    {
      "kustomization.yaml": "transformers: [t.yaml]",
      "t.yaml": "{apiVersion: builtin, kind: PatchTransformer, path: 'https://git.example/p'}",
    },
    "--allow-remote",
  ],
  [
    "a plugin",
    { "kustomization.yaml": "generators: [g.yaml]", "g.yaml": "{apiVersion: viaduct.ai/v1, kind: ksops}" },
    "plugin ksops",
  ],
  [
    "a dependency",
    { "Chart.yaml": "{name: a, dependencies: [{name: b, repository: 'https://charts.example'}]}" },
    "--allow-remote",
  ],
])("what needs %s is unchecked, and no program is run", async (_name, files, message) => {
  const { code, results } = await reportOf(["check", "."], { files, env: { PATH: folderWith() } });
  expect(code).toBe(0);
  expect(results).toMatchObject([{ verdict: "unchecked", findings: [{ message: expect.stringContaining(message) }] }]);
});

describe("an Argo CD Application", () => {
  const application = (source) =>
    yaml(
      object("argoproj.io/v1alpha1", "Application", "app", {
        spec: { destination: { namespace: "shop" }, source: { repoURL: "https://git.example/me/mine.git", ...source } },
      }),
    );
  const remote = { ".git/config": '[remote "origin"]\n\turl = git@git.example:fork/mine' };

  test.each([
    ["gives its folder a namespace", { path: "web" }, ["shop", "default"]],
    ["may take the folders below", { path: "web", directory: { recurse: true } }, ["shop", "shop"]],
    [
      "of another repository is not followed",
      { path: "web", repoURL: "https://git.example/me/other" },
      ["default", "default"],
    ],
    ["cannot lead out of the repository", { path: "../.." }, ["default", "default"]],
  ])("%s", async (_name, source, namespaces) => {
    const files = {
      ...remote,
      "app.yaml": application(source),
      "web/a.yaml": yaml(configMap("a")),
      "web/more/b.yaml": yaml(configMap("b")),
    };
    const { results } = await reportOf(["check", "."], { files });
    expect(["a", "b"].map((name) => results.find(({ object }) => object.name === name).object.namespace)).toEqual(
      namespaces,
    );
  });
});

describe("kinds without a CRD", () => {
  test.each([
    ["networking.k8.io/v1", "Ingress", "denied"],
    ["rbac.authorization.k8s/v1", "Role", "denied"],
    ["rbac.k8s.io/v1", "Role", "denied"],
    ["apps.k8s.io/v1", "Deployment", "denied"],
    ["apps.kruise.io/v1beta1", "StatefulSet", "unchecked"],
    ["networking.gke.io/v1", "ManagedCertificate", "unchecked"],
    ["serving.knative.dev/v1", "Service", "unchecked"],
  ])("%s %s is %s with --ignore-missing-schemas", async (apiVersion, kind, verdict) => {
    const { verdicts } = await reportOf(["check", "--ignore-missing-schemas"], {
      stdin: yaml(object(apiVersion, kind, "a")),
    });
    expect(verdicts).toEqual([`a: ${verdict}`]);
  });

  test("they are summed up by kind", async () => {
    const stdin = yaml(widget("a"), object("example.com/v1", "Gadget", "b"), widget("c"));
    const { stdout } = await postern(["check", "--ignore-missing-schemas"], { stdin });
    expect(stdout.split("\n").slice(1)).toEqual([
      "  2 example.com/v1/Widget",
      "  1 example.com/v1/Gadget",
      "",
      "0 admitted, 0 denied, 3 unchecked",
      "",
    ]);
  });
});

describe("--catalog", () => {
  const spec = {
    type: "object",
    additionalProperties: false,
    properties: {
      size: { type: "integer", default: 1 },
      port: { oneOf: [{ type: "string" }, { type: "integer" }] },
      note: { type: ["string", "null"] },
      values: { type: "object" },
    },
    "x-kubernetes-validations": [{ rule: "self.size < 6" }],
  };
  const schema = { type: "object", properties: { spec } };

  test.each([
    [widget("a", { port: 80, note: null, values: { any: ["thing"] } }), "admitted"],
    [widget("a", { size: "many" }), "denied"],
    [widget("a", { size: 6 }), "denied"],
    [widget("a", { sise: 1 }), "denied"],
    [{ ...widget("a"), spce: {} }, "denied"],
    [{ ...widget("a"), apiVersion: "example.com/v2" }, "denied"],
  ])("judges %j", async (input, verdict) => {
    const files = { "catalog/example.com/widget_v1.json": schema, "a.yaml": yaml(input) };
    expect((await reportOf(["check", "--catalog", "catalog", "."], { files })).verdicts).toEqual([`a: ${verdict}`]);
  });

  const OWN_SCHEMA = "# yaml-language-server: $schema=https://schemas.example/widget_v1.json\n";
  test.each([
    ["a field that the catalogue lacks", OWN_SCHEMA, widget("a", { colour: "red" }), "admitted", 1],
    ["that field and a fault", OWN_SCHEMA, widget("a", { colour: "red", size: 6 }), "denied", 1],
    ["a misspelt field", OWN_SCHEMA, widget("a", { sise: 1 }), "denied", 0],
    ["a misplaced field", OWN_SCHEMA, widget("a", { spec: {} }), "denied", 0],
    ["a field beside the spec", OWN_SCHEMA, { ...widget("a"), colour: "red" }, "denied", 0],
    ["no such comment after all", "", widget("a", { colour: "red" }), "denied", 0],
  ])("a file that names its own schema, with %s", async (_name, comment, input, verdict, warnings) => {
    const files = { "catalog/example.com/widget_v1.json": schema, "a.yaml": comment + yaml(input) };
    const { verdicts, summary } = await reportOf(["check", "--catalog", "catalog", "."], { files });
    expect([verdicts, summary.warnings]).toEqual([[`a: ${verdict}`], warnings]);
  });

  async function serve(answer) {
    const asked: unknown[] = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      answer(request, response);
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    return { asked, url: `http://127.0.0.1:${(server.address() as any).port}/main` };
  }

  test("a URL is asked once for each kind, and for no built-in one", async () => {
    const { asked, url } = await serve(({ url }, response) =>
      response.writeHead(url.includes("widget") ? 200 : 404).end(JSON.stringify(schema)),
    );
    const stdin = yaml(
      widget("a"),
      widget("b", { size: 6 }),
      object("example.com/v1", "Gadget", "c"),
      object("../v1", "Up", "d"),
      configMap("e"),
    );
    const options = { stdin, env: { XDG_CACHE_HOME: folderWith() } };
    for (const _run of [1, 2]) {
      const { verdicts } = await reportOf(["check", "--ignore-missing-schemas", "--catalog", url], options);
      expect(verdicts).toEqual(["a: admitted", "b: denied", "c: unchecked", "d: denied", "e: admitted"]);
    }
    expect(asked).toEqual(["/main/example.com/widget_v1.json", "/main/example.com/gadget_v1.json"]);
  });

  test("an outage is no verdict", async () => {
    const { url } = await serve((_request, response) => response.writeHead(503).end());
    const run = await postern(["check", "--catalog", url], {
      stdin: yaml(widget("a")),
      env: { XDG_CACHE_HOME: folderWith() },
    });
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("answered 503") });
  });
});
