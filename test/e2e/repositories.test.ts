// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, delimiter, dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  configMap,
  deployment,
  object,
  policy,
  reportOf,
  service,
  widgetDefinition,
  yaml,
} from "../adapters/cli/samples.ts";
import { folderWith } from "../support/cli.ts";
import { kubeProgram, program } from "../support/programs.ts";

const env = { PATH: [dirname(program("kustomize")), dirname(program("helm")), process.env.PATH].join(delimiter) };
const check = (files, ...args) => reportOf(["check", ...args], { files, env });
const names = ({ results }) =>
  results.flatMap(({ object, verdict }) =>
    verdict === "unchecked" ? [] : `${object?.namespace}/${object?.name}: ${verdict}`,
  );
/** The first finding's file, and the text of its line. */
const pointed = ({ results }, files) => {
  const { file, findings } = results.find(({ verdict }) => verdict === "denied");
  const name = findings[0].file ?? file;
  return `${name}: ${files[name].split("\n")[findings[0].line - 1].trim()}`;
};

describe("kustomize", () => {
  const base = { "base/kustomization.yaml": "resources: [web.yaml]", "base/web.yaml": yaml(deployment("web")) };
  const overlay = (more) => `namespace: prod\nnamePrefix: prod-\nresources: [../base]\n${more}`;
  const patch = (spec) => yaml(object("apps/v1", "Deployment", "web", { spec }));
  const patched = {
    ...base,
    "prod/kustomization.yaml": overlay("patches: [{path: patch.yaml}]"),
    "prod/patch.yaml": patch({ replicas: 2 }),
  };

  test.each([["."], ["prod"], ["prod/patch.yaml"], ["base/web.yaml"]])("%s is judged as the overlay", async (path) => {
    expect(names(await check(patched, path))).toEqual(["prod/prod-web: admitted"]);
  });

  test("a patch that is commented out is not judged alone", async () => {
    const files = { ...patched, "prod/kustomization.yaml": overlay("patches:\n#- path: patch.yaml") };
    expect(names(await check(files, "."))).toEqual(["prod/prod-web: admitted"]);
  });

  test("kubectl stands in for it", async () => {
    const report = await reportOf(["check", "."], { files: patched, env: { PATH: dirname(kubeProgram("kubectl")) } });
    expect(names(report)).toEqual(["prod/prod-web: admitted"]);
  });

  test.each([
    [
      "the base",
      { "base/web.yaml": yaml(deployment("web", { dnsPolicy: "None!" })) },
      "base/web.yaml: dnsPolicy: None!",
    ],
    ["a patch", { "prod/patch.yaml": patch({ replicas: -1 }) }, "prod/patch.yaml: replicas: -1"],
    [
      "a container that a patch adds",
      { "prod/patch.yaml": patch({ template: { spec: { containers: [{ name: "b", image: "b", typo: 1 }] } } }) },
      "prod/patch.yaml: typo: 1",
    ],
    [
      "a setting",
      { "prod/kustomization.yaml": overlay("patches: [{path: patch.yaml}]\nreplicas:\n- name: web\n  count: -1") },
      "prod/kustomization.yaml: count: -1",
    ],
  ])("a fault in %s is found at its line", async (_name, edits, place) => {
    const files = { ...patched, ...edits };
    expect(pointed(await check(files, "."), files)).toBe(place);
  });

  test("a comment in the source skips an object", async () => {
    const files = {
      ...patched,
      "base/web.yaml": `# postern: skip for now\n${yaml(deployment("WEB"))}---\n${yaml(deployment("web"))}`,
    };
    expect((await check(files, ".")).verdicts.sort()).toEqual(["prod-WEB: unchecked", "prod-web: admitted"]);
  });

  test.each([
    ["a missing file", "resources: [absent.yaml]", "absent.yaml"],
    ["a Secret's literal", "secretGenerator: [{name: a, literals: [hunter2]}]", "could show a Secret"],
  ])("a build that fails for %s is denied", async (_name, text, message) => {
    const { code, stdout } = await check({ "kustomization.yaml": text }, ".");
    expect(code).toBe(1);
    expect(stdout).toContain(message);
    expect(stdout).not.toContain("hunter2");
  });
});

const chart = {
  "shop/Chart.yaml": "apiVersion: v2\nname: store\nversion: 1.0.0",
  "shop/values.yaml": "port: 80",
  "shop/templates/service.yaml": `apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  ports:
    - name: web
      port: {{ required "give a port" .Values.port }}
`,
};

describe("Helm", () => {
  test("a fault from a values file is found in the template", async () => {
    const files = { ...chart, "bad.yaml": "port: 0" };
    expect(names(await check(files, "."))).toEqual(["default/release: admitted"]);
    expect(pointed(await check(files, "--values", "bad.yaml", "."), files)).toMatch(
      /^shop\/templates\/service.yaml: port: /,
    );
  });

  test.each([
    { api: "apiregistration.k8s.io/v1", args: [], isServed: true },
    { api: "policy/v1/PodDisruptionBudget", args: [], isServed: true },
    { api: "policy/v1beta1/PodSecurityPolicy", args: [], isServed: false },
    { api: "networking.k8s.io/v1/ServiceCIDR", args: ["--kubernetes-version", "1.32"], isServed: false },
    { api: "example.com/v1/Widget", args: [], isServed: false },
    { api: "example.com/v1/Widget", args: ["--resources", "crd.yaml"], isServed: true },
    { api: "example.com/v1/Widget", args: ["crd.yaml"], isServed: true },
    { api: "example.com/v2", args: ["crd.yaml"], isServed: false },
  ])("a chart that asks for $api with $args is told $isServed", async ({ api, args, isServed }) => {
    const files = {
      ...chart,
      "crd.yaml": yaml(widgetDefinition()),
      "shop/templates/service.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: has-{{ .Capabilities.APIVersions.Has "${api}" }}
`,
    };
    expect(names(await check(files, ...args, "shop")).at(-1)).toBe(`default/has-${isServed}: admitted`);
  });

  const unlessServed = {
    ...chart,
    "shop/templates/service.yaml": `{{- if not (.Capabilities.APIVersions.Has "example.com/v1/Widget") }}
---
${yaml(widgetDefinition())}
---
{{- end }}`,
  };

  test("a chart is not told of the CRD in its own template", async () => {
    expect((await check(unlessServed, "shop")).results).toMatchObject([{ verdict: "admitted" }]);
  });

  test("a chart is told of a CRD that is piped", async () => {
    const given = { files: unlessServed, env, stdin: yaml(widgetDefinition()) };
    expect((await reportOf(["check", "shop", "-"], given)).results).toMatchObject([{ file: "<stdin>" }]);
  });

  test("a chart that is not rendered names a dependency that it lacks", async () => {
    const dependencies = [{ name: "own" }, { name: "far", repository: "https://charts.example" }];
    const files = { ...chart, "shop/Chart.yaml": { apiVersion: "v2", name: "shop", version: "1.0.0", dependencies } };
    expect((await check(files, ".")).findings[0].message).toContain("needs the chart far");
  });

  test("a helper that is named stands for its chart", async () => {
    const files = { ...chart, "shop/templates/_a.tpl": '{{- define "a" }}: [{{ end }}' };
    expect(names(await check(files, "shop/templates/_a.tpl"))).toEqual(["default/release: admitted"]);
  });

  test("a chart that lacks values gives no verdict", async () => {
    const { code, findings } = await check({ ...chart, "shop/values.yaml": "" }, ".");
    expect(code).toBe(2);
    expect(findings[0].message).toMatch(/give a port.*--values/);
  });

  test("a local dependency is rendered, and nothing is written beside it", async () => {
    const dependencies = [{ name: "store", version: "1.0.0", repository: "file://../shop" }];
    const cwd = folderWith({
      ...chart,
      "mall/Chart.yaml": { apiVersion: "v2", name: "mall", version: "1.0.0", dependencies },
    });
    expect(names(await reportOf(["check", "mall"], { cwd, env }))).toEqual(["default/release: admitted"]);
    expect(readdirSync(join(cwd, "mall"))).toEqual(["Chart.yaml"]);
  });

  test.each([
    [
      "an Application",
      object("argoproj.io/v1alpha1", "Application", "web", {
        spec: {
          destination: { namespace: "prod" },
          source: {
            path: "shop",
            helm: { valuesObject: { port: 81 }, parameters: [{ name: "port", value: "70000" }] },
          },
        },
      }),
    ],
    [
      "a HelmRelease",
      object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        "web",
        {
          spec: {
            chart: { spec: { chart: "./shop", sourceRef: { kind: "GitRepository", name: "own" } } },
            values: { port: 70000 },
          },
        },
        { namespace: "prod" },
      ),
    ],
  ])("%s gives its name, namespace and values", async (_name, pointer) => {
    expect(names(await check({ ...chart, "app.yaml": yaml(pointer) }, "."))).toEqual(["prod/web: denied"]);
  });
});

describe("Flux", () => {
  const sync = (name, spec) =>
    yaml(
      object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, {
        spec: { sourceRef: { kind: "GitRepository", name: "flux-system" }, ...spec },
      }),
    );
  const from = (kind) => ({ substitute: { NAME: "web" }, substituteFrom: [{ kind, name: "settings" }] });
  const web = (podSpec = {}) => yaml(deployment("${NAME}", podSpec, { replicas: "${REPLICAS}" }));
  const pinned = policy("pinned", "pods", { expression: "object.spec.containers.all(c, c.image.endsWith(':1'))" });
  const named = policy("named", "pods", { expression: "has(object.spec.hostname)" });

  test.each([
    [
      "a value from a ConfigMap",
      "ConfigMap",
      { "cluster/settings.yaml": yaml(configMap("settings", { REPLICAS: "-1" })) },
      "denied",
      0,
    ],
    ["a value that cannot be known", "Secret", {}, "admitted", 0],
    ["a fault beside it", "Secret", { "web/web.yaml": web({ dnsPolicy: "None!" }) }, "denied", 0],
    ["a policy on another field", "Secret", { "rules/a.yaml": yaml(named) }, "denied", 0],
    [
      "a policy on an unknown value",
      "Secret",
      { "rules/a.yaml": yaml(pinned), "web/web.yaml": web({ containers: [{ name: "a", image: "${IMAGE}" }] }) },
      "admitted",
      1,
    ],
    [
      "an unknown limit",
      "Secret",
      {
        "web/web.yaml": web({
          containers: [
            { name: "a", image: "a", resources: { requests: { memory: "1Gi" }, limits: { memory: "${LIMIT}" } } },
          ],
        }),
      },
      "admitted",
      1,
    ],
  ])("%s", async (_name, kind, more, verdict, warnings) => {
    const files = {
      "cluster/web.yaml": sync("sync", { path: "./web", targetNamespace: "shop", postBuild: from(kind) }),
      "web/web.yaml": web(),
      ...more,
    };
    const result = (await check(files, ".")).results.find(({ object }) => object.kind === "Deployment");
    expect(result).toMatchObject({ verdict, object: { namespace: "shop", name: "web" } });
    expect(result.findings.filter(({ severity }) => severity === "warning")).toHaveLength(warnings);
  });

  test("a Kustomization counts as its parent patches it, and one that deploys itself ends", async () => {
    const patch = JSON.stringify([{ op: "add", path: "/spec/postBuild", value: { substitute: { NAME: "web" } } }]);
    const files = {
      "apps/sync.yaml": sync("web", { path: "./web" }),
      "clusters/prod/self.yaml": sync("flux-system", { path: "./clusters/prod" }),
      "clusters/prod/apps.yaml": sync("apps", {
        path: "./apps",
        patches: [{ patch, target: { kind: "Kustomization" } }],
      }),
      "web/service.yaml": yaml(service("${NAME}")),
    };
    const report = await check(files, ".");
    expect(names(report)).toEqual(["default/web: admitted"]);
    expect(report.summary.unchecked).toBe(3);
  });

  test("a build reads nothing outside the repository", async () => {
    const files = {
      "repo/.git/HEAD": "",
      "repo/sync.yaml": sync("web", { path: "./web" }),
      "repo/web/kustomization.yaml": "configMapGenerator: [{name: a, files: [../../private]}]",
      private: "a",
    };
    const { findings } = await reportOf(["check", "."], { cwd: join(folderWith(files), "repo"), env });
    expect(findings).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining("outside the repository") }),
    );
  });
});

test("remote bases and dependencies are fetched only with --allow-remote", async () => {
  const site = folderWith({ ...chart, "base.yaml": yaml(configMap("base")) });
  const asked: unknown[] = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const file = join(site, basename(url!));
    response.writeHead(existsSync(file) ? 200 : 404).end(existsSync(file) ? readFileSync(file) : "");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as any).port}`;
  execFileSync(program("helm"), ["package", "shop"], { cwd: site });
  execFileSync(program("helm"), ["repo", "index", "."], { cwd: site });
  const dependencies = [{ name: "store", version: "1.0.0", repository: url }];
  const files = {
    "a/kustomization.yaml": { resources: [`${url}/base.yaml`] },
    "b/Chart.yaml": { apiVersion: "v2", name: "b", version: "1.0.0", dependencies },
  };
  const options = { files, env: { ...env, HOME: folderWith() } };

  expect((await reportOf(["check", "."], options)).summary.unchecked).toBe(2);
  expect(asked).toEqual([]);
  const fetched = await reportOf(["check", "--allow-remote", "."], options);
  expect(names(fetched)).toEqual(["default/base: admitted", "default/release: admitted"]);
});

describe("--old git:REF", () => {
  function committed(files) {
    const cwd = folderWith(files);
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd });
    git("init", "--quiet");
    git("add", ".");
    git("commit", "--quiet", "--no-gpg-sign", "--message", "first");
    return cwd;
  }

  test("builds the earlier overlay, from any folder", async () => {
    const cwd = committed({
      "k8s/base/kustomization.yaml": "resources: [web.yaml]",
      "k8s/base/web.yaml": yaml(deployment("web")),
      "k8s/prod/kustomization.yaml": "resources: [../base]",
    });
    writeFileSync(
      join(cwd, "k8s/prod/kustomization.yaml"),
      "resources: [../base]\nlabels: [{pairs: {a: b}, includeSelectors: true}]",
    );
    writeFileSync(join(cwd, "k8s/new.yaml"), yaml(configMap("new")));
    const { results } = await reportOf(["check", "--old", "git:HEAD", "new.yaml", "prod"], {
      cwd: join(cwd, "k8s"),
      env,
    });
    expect(results).toMatchObject([
      { operation: "CREATE" },
      { operation: "UPDATE", findings: [{ field: "spec.selector" }] },
    ]);
  });

  test("a commit that is not there is an error", async () => {
    const cwd = committed({ "a.yaml": yaml(configMap("a")) });
    await expect(reportOf(["check", "--old", "git:absent", "."], { cwd, env })).rejects.toThrow("no such commit");
  });
});
