import { describe, expect, test } from "vitest";
import { postern } from "../../../support/cli.ts";
import {
  configMap,
  deployment,
  object,
  pod,
  policy,
  reportOf,
  service,
  template,
  widget,
  widgetDefinition,
  yaml,
} from "../samples.ts";

const check = (files, ...args) =>
  reportOf(["check", ...args], {
    files: Object.fromEntries(Object.entries(files).map(([name, objects]) => [name, yaml(objects)])),
  });
const never = { expression: "false", message: "never" };
const reselected = deployment("a", {}, { selector: { matchExpressions: [{ key: "app", operator: "Exists" }] } });
const env = (...names) => ({ containers: [{ name: "web", image: "web:1", env: names.map((name) => ({ name })) }] });
const nodePort = (name) => service(name, { type: "NodePort", ports: [{ port: 80, nodePort: 30080 }] });

describe("--via", () => {
  test.each([
    ["an unknown field that is null", { ...configMap("a"), typo: null }, { apply: 0, create: 1 }],
    [
      "an object too large for the annotation",
      configMap("a", { a: "x".repeat(300_000) }),
      { apply: 1, "server-side": 0, create: 0 },
    ],
    ["a repeated key of a list", deployment("a", env("A", "A")), { apply: 0, "server-side": 1, create: 0 }],
    ["only a generateName", configMap(undefined, {}, { generateName: "a-" }), { apply: 0, "server-side": 0 }],
    ["one object twice", [configMap("a"), configMap("a")], { apply: 0, create: 1 }],
  ])("%s", async (_name, input, codes) => {
    for (const [via, code] of Object.entries(codes)) {
      expect((await check({ "a.yaml": input }, "--via", via, ".")).code, via).toBe(code);
    }
  });

  test("another way that would pass is named", async () => {
    const { findings } = await check({ "a.yaml": configMap("a", { a: "x".repeat(300_000) }) }, ".");
    expect(findings.at(-1)).toMatchObject({ severity: "note", message: "it would pass with --via server-side" });
  });

  test("server-side apply names each unknown field", async () => {
    const { findings } = await check({ "a.yaml": { ...configMap("a"), one: 1, two: 2 } }, "--via", "server-side", ".");
    expect(findings.map(({ field }) => field)).toEqual(["one", "two"]);
  });
});

describe("objects that are deployed together", () => {
  test.each([
    ["an object and an edit that is refused", deployment("a"), reselected, "spec.selector"],
    ["two Services with one node port", nodePort("a"), nodePort("b"), "spec.ports[0].nodePort"],
    [
      "two Services with one address",
      service("a", { clusterIP: "10.96.0.9" }),
      service("b", { clusterIP: "10.96.0.9" }),
      "spec.clusterIP",
    ],
  ])("%s meet in one folder, and not in two", async (_name, first, second, field) => {
    const together = await check({ "one/a.yaml": first, "one/b.yaml": second }, ".");
    expect(together.results[1]).toMatchObject({
      verdict: "denied",
      findings: expect.arrayContaining([expect.objectContaining({ field })]),
    });
    expect((await check({ "one/a.yaml": first, "two/b.yaml": second }, ".")).summary).toMatchObject({
      denied: 0,
      warnings: 0,
    });
  });

  test("the later of two CRDs counts, with a warning", async () => {
    const { verdicts, findings } = await check(
      { "a.yaml": [widgetDefinition(), widgetDefinition({ type: "integer" }), widget("a", { size: 6 })] },
      ".",
    );
    expect(verdicts.at(-1)).toBe("a: admitted");
    expect(findings).toMatchObject([{ severity: "warning", message: expect.stringContaining("also in a.yaml") }]);
  });

  const namespace = (level) =>
    object("v1", "Namespace", "default", {}, { labels: { "pod-security.kubernetes.io/enforce": level } });
  test.each([
    ["CRD", widgetDefinition(), widgetDefinition({ type: "integer" }), (name) => widget(name, { size: 6 })],
    ["policy", policy("p", "pods", never), policy("p", "pods", { expression: "true" }), pod],
    ["Namespace", namespace("restricted"), namespace("privileged"), pod],
  ])("the nearest %s applies", async (_name, strict, lenient, subject) => {
    const files = {
      "a/base/rule.yaml": strict,
      "a/apps/x.yaml": subject("x"),
      "b/own.yaml": [lenient, subject("y")].flat(),
      "c/base/rule.yaml": strict,
      "c/z.yaml": subject("z"),
    };
    expect((await check(files, ".")).verdicts).toEqual(
      expect.arrayContaining(["x: denied", "y: admitted", "z: denied"]),
    );
  });

  test("a policy that cannot be run is an ordinary object, with a warning", async () => {
    const rules = [{ name: "a", match: { any: [{ resources: { kinds: ["Pod"] } }] }, validate: { pattern: {} } }];
    const files = { "a.yaml": [object("kyverno.io/v1", "ClusterPolicy", "p", { spec: { rules } }), pod("a")] };
    const { code, verdicts, findings } = await check(files, "--ignore-missing-schemas", ".");
    expect({ code, verdicts }).toEqual({ code: 0, verdicts: ["p: unchecked", "a: admitted"] });
    expect(findings[0]).toMatchObject({ severity: "warning", message: expect.stringContaining("not enforced") });
  });

  test("a selector that is decided on an assumed Namespace warns once", async () => {
    const selective = policy("p", "pods", never, {
      binding: { matchResources: { namespaceSelector: { matchLabels: { a: "b" } } } },
    });
    const { findings } = await check({ "a.yaml": [...selective, pod("a"), pod("b", {}, { namespace: "other" })] }, ".");
    expect(findings).toMatchObject([{ severity: "warning", message: expect.stringContaining('Namespace "default"') }]);
  });
});

describe("what is running", () => {
  const claim = (storage, spec = {}) =>
    object("v1", "PersistentVolumeClaim", "a", {
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } }, ...spec },
    });
  const fixed = object("storage.k8s.io/v1", "StorageClass", "fixed", { provisioner: "a.example" });
  const job = (image, annotations) =>
    object(
      "batch/v1",
      "Job",
      "a",
      { spec: { template: template({ restartPolicy: "Never", containers: [{ name: "a", image }] }) } },
      { annotations },
    );
  const jobs = (annotations) => [job("a:1", annotations), job("a:2", annotations)];

  test.each([
    ["a claim of the platform's class grows", claim("1Gi"), claim("2Gi"), "admitted", 1],
    ["a claim shrinks", claim("2Gi"), claim("1Gi"), "denied", 0],
    [
      "a claim of a class that is fixed grows",
      claim("1Gi", { storageClassName: "fixed" }),
      claim("2Gi", { storageClassName: "fixed" }),
      "denied",
      0,
    ],
    ["a claim pins its volume", claim("1Gi"), claim("1Gi", { volumeName: "pv" }), "admitted", 1],
    ["a Service pins its address", service("a"), service("a", { clusterIP: "10.96.0.9" }), "admitted", 1],
    ["a Service becomes headless", service("a"), service("a", { clusterIP: "None" }), "denied", 0],
    [
      "a Service becomes a name",
      service("a"),
      service("a", { type: "ExternalName", externalName: "a.example" }),
      "admitted",
      0,
    ],
    [
      "a Service gets a second family",
      service("a"),
      service("a", { ipFamilyPolicy: "PreferDualStack" }),
      "admitted",
      0,
    ],
    ["a hook of Helm's changes", ...jobs({ "helm.sh/hook": "pre-upgrade" }), "admitted", 0],
    ["a hook of Argo CD's changes", ...jobs({ "argocd.argoproj.io/hook": "PreSync" }), "admitted", 0],
    ["a Job that Flux may replace changes", ...jobs({ "kustomize.toolkit.fluxcd.io/force": "enabled" }), "admitted", 0],
  ])("%s", async (_name, old, next, verdict, warnings) => {
    for (const via of ["apply", "server-side"]) {
      const files = { "old.yaml": old, "new.yaml": next, "fixed.yaml": fixed };
      const report = await check(files, "--via", via, "--resources", "fixed.yaml", "--old", "old.yaml", "new.yaml");
      expect(report, via).toMatchObject({ verdicts: [`a: ${verdict}`], summary: { warnings } });
    }
  });

  test.each([
    [
      "each environment has its own",
      {
        "old/a/x.yaml": deployment("a"),
        "old/b/x.yaml": reselected,
        "new/a/x.yaml": deployment("a"),
        "new/b/x.yaml": reselected,
      },
      ["UPDATE admitted", "UPDATE admitted"],
    ],
    [
      "a new environment has none",
      { "old/a/x.yaml": deployment("a"), "new/a/x.yaml": deployment("a"), "new/b/x.yaml": reselected },
      ["UPDATE admitted", "CREATE admitted"],
    ],
    [
      "a folder that moved keeps its own",
      { "old/a/x.yaml": deployment("a"), "new/b/x.yaml": reselected },
      ["UPDATE denied"],
    ],
    ["a folder that is not there has none", { "new/x.yaml": reselected }, ["CREATE admitted"]],
  ])("%s", async (_name, files, expected) => {
    const { results } = await check(files, "--old", "old", "new");
    expect(results.map(({ operation, verdict }) => `${operation} ${verdict}`)).toEqual(expected);
  });

  test("a checkout inside the folder is not checked itself, and a broken file in it is passed over", async () => {
    const files = {
      "base/a.yaml": yaml(deployment("a")),
      "base/b.yaml": "apiVersion: v1\nkind: [",
      "a.yaml": yaml(reselected),
    };
    const { verdicts, stderr } = await reportOf(["check", "--old", "base", "."], { files });
    expect(verdicts).toEqual(["a: denied"]);
    expect(stderr).toContain("base/b.yaml is left out");
  });

  test("--print shows no value that was made up", async () => {
    const files = { "old.yaml": yaml(service("a")), "new.yaml": yaml(service("a")) };
    const { stdout } = await postern(["check", "--print", "--old", "old.yaml", "new.yaml"], { files });
    expect(stdout).toContain("type: ClusterIP");
    expect(stdout).not.toContain("clusterIP");
  });
});
