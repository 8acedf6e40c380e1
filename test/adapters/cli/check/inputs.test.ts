import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, postern } from "../../../support/cli.ts";
import { configMap, object, pod, reportOf, widget, widgetDefinition, yaml } from "../samples.ts";

const VOLUME = `apiVersion: v1
kind: Pod
metadata:
  name: café
spec:
  hostNetwork: yes
  containers: [{name: web, image: "web:1"}]
  volumes:
  - name: keys
    secret: {secretName: keys, defaultMode: 0400}
`.replace("name: café", "name: web\n  annotations: {note: café}");

describe("files as people save them", () => {
  test.each([
    ["as it is", VOLUME],
    ["with CRLF", VOLUME.replaceAll("\n", "\r\n")],
    ["with a BOM", `\ufeff${VOLUME}`],
    ["in UTF-16", Buffer.from(`\ufeff${VOLUME}`, "utf16le")],
    ["among empty documents", `---\n# Source: chart/a.yaml\n---\n\n---\n${VOLUME}---\n`],
    ["with a character across two chunks", `#${" ".repeat(32 * 1024 - 3 - VOLUME.indexOf("é"))}\n${VOLUME}`],
    ["with a merge key", VOLUME.replace("hostNetwork: yes", "<<: {hostNetwork: on}")],
    ["in a List", `apiVersion: v1\nkind: List\nitems:\n- ${VOLUME.replaceAll("\n", "\n  ")}`],
    ["in a PodList", `apiVersion: v1\nkind: PodList\nitems:\n- ${VOLUME.split("\n").slice(2).join("\n  ")}`],
  ])("a manifest %s", async (_name, content) => {
    const { code, stdout } = await postern(["check", "--print", "pod.yaml"], { files: { "pod.yaml": content } });
    expect(code).toBe(0);
    for (const line of ["hostNetwork: true", "defaultMode: 256", "note: café"]) expect(stdout).toContain(line);
  });

  test("an export from a cluster can be created", async () => {
    const stored = { resourceVersion: "7", uid: "1234", creationTimestamp: "2025-01-01T00:00:00Z", generation: 3 };
    const exported = { ...pod("web", {}, stored), status: { phase: "Running" } };
    expect((await reportOf(["check"], { stdin: yaml(exported) })).verdicts).toEqual(["web: admitted"]);
  });

  test.each([
    ["escapes that YAML lacks", String.raw`"a\/b \ud83d\ude00 \" ] }"`],
    ["more nesting than YAML may have", `${"[".repeat(300)}${"]".repeat(300)}`],
    ["more length than YAML may have", `${" ".repeat(7 << 20)}[1, null, {}]`],
  ])("a fault is found in JSON with %s", async (_name, value) => {
    const item = JSON.stringify(configMap("a")).replace("{", '{\n\t"typo": true,');
    const stdin = `{"apiVersion": "v1", "kind": "List", "metadata": {"a": ${value}},\n"items": [{}, ${item}]}`;
    expect((await reportOf(["check"], { stdin })).findings).toMatchObject([
      { message: expect.stringContaining("kind is not set"), line: 2, column: 11 },
      { field: "typo", line: 3, column: 2 },
    ]);
  });

  test("the last of a repeated key counts, with a warning", async () => {
    const { verdicts, findings } = await reportOf(["check"], { stdin: `${yaml(configMap("a"))}metadata: {name: b}\n` });
    expect(verdicts).toEqual(["b: admitted"]);
    expect(findings).toMatchObject([{ severity: "warning", line: 6, message: expect.stringContaining('"metadata"') }]);
  });

  test.each([
    ["kind: Pod", "apiVersion is not set"],
    ["apiversion: v1\nkind: Pod", 'is "apiversion" misspelt?'],
    ["apiVersion: 1\nkind: Pod", "apiVersion must be a string"],
    ["- apiVersion: v1\n  kind: Pod", "not a list"],
    ["kind: List\nitems: []", "apiVersion is not set"],
    ["apiVersion: v1\nkind: List\nitems:", "a list of items"],
    ["apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: List, items: []}]", "inside a List"],
    ["apiVersion: {toString: 1}\nkind: Pod", "apiVersion must be a string"],
    ["just words", "expected an object"],
    ["apiVersion: v1\nkind: List\nitems: [null]", "expected an object"],
    ["apiVersion: v1\nkind: Pod\nmetadata: web", "expected an object"],
    ["apiVersion: v1\nkind: Namespace\nmetadata: {name: [a]}", "expected a string"],
    ["apiVersion: v1\nkind: Namespace\nmetadata: {name: ''}", "Required"],
    ["apiVersion: v1\nkind: ConfigMap\nmetadata:", "Required"],
  ])("%j is denied", async (stdin, message) => {
    const { code, findings } = await reportOf(["check"], { stdin });
    expect(code).toBe(1);
    expect(findings[0].message).toContain(message);
  });
});

describe("folders", () => {
  const manifest = yaml(configMap("a"));

  test("what is plainly no manifest is counted as skipped", async () => {
    const files = {
      "deep/er/a.YML": manifest,
      "skaffold.yaml": "apiVersion: skaffold/v4beta6\nkind: Config\n",
      "scorecard.yaml": "apiVersion: scorecard.operatorframework.io/v1alpha3\nkind: Configuration\n",
      "values.yaml": "kind: Deployment\nreplicas: 1\n",
      "kind.yaml": "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n",
      "tsconfig.json": "// a: b: c\n{}",
      "empty.yaml": "",
      "README.md": manifest,
      ".github/a.yaml": manifest,
      "node_modules/a.yaml": manifest,
    };
    const { code, verdicts, summary } = await reportOf(["check", "."], { files });
    expect({ code, verdicts, skipped: summary.skippedFiles }).toEqual({
      code: 0,
      verdicts: ["a: admitted"],
      skipped: 6,
    });
  });

  test.each([
    ["lacks its kind", "apiVersion: v1\nmetadata: {name: b}\n"],
    ["is not YAML", "apiVersion: v1\nkind: [\n"],
    ["is a template", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n"],
    ["was cut by a separator", `${manifest}---\ndata: {a: b}\n`],
    ["follows something else", `data: {a: b}\n---\n${manifest}`],
  ])("a manifest that %s is not skipped", async (_name, text) => {
    expect((await reportOf(["check", "."], { files: { "b.yaml": text } })).verdicts).toContain("b.yaml: denied");
  });

  test.each([
    ["is another tool's is no fault", "replicas: 1", 0],
    ["cannot be read is one", "replicas: [", 1],
    ["is empty is no success", "", 2],
  ])("a named file that %s", async (_name, text, code) => {
    expect((await postern(["check", "values.yaml"], { files: { "values.yaml": text } })).code).toBe(code);
  });

  test("a mounted ConfigMap, a loop and a path given twice are each read once", async () => {
    const cwd = folderWith({ "..2025_01/a.yaml": manifest });
    symlinkSync("..2025_01", join(cwd, "..data"));
    symlinkSync("..data/a.yaml", join(cwd, "a.yaml"));
    symlinkSync(".", join(cwd, "loop"));
    symlinkSync("nowhere", join(cwd, "dangling"));
    expect((await reportOf(["check", ".", "a.yaml"], { cwd })).verdicts).toEqual(["a: admitted"]);
  });

  test("a broken or missing file does not hide the others", async () => {
    const files = { "a.yaml": `a: [\n---\n${manifest}` };
    const { code, verdicts } = await reportOf(["check", "absent.yaml", "a.yaml"], { files });
    expect({ code, verdicts }).toEqual({ code: 2, verdicts: ["absent.yaml: failed", "a.yaml: denied", "a: admitted"] });
  });

  test.each([
    ["an empty folder", ["."], {}],
    ["only other files", ["."], { "values.yaml": "a: 1" }],
    ["empty standard input", ["-"], {}],
  ])("%s is no success", async (_name, paths, files) => {
    const { code, stderr } = await postern(["check", ...paths], { files });
    expect(code).toBe(2);
    expect(stderr).toContain("found no manifests");
  });
});

describe("size", () => {
  test("a CRD at the end of a long pipe applies to its start", async () => {
    const padding = `---\n# ${"x".repeat(1_200_000)}\n---\n`;
    const { verdicts } = await reportOf(["check", "-"], {
      stdin: yaml(widget("a")) + padding + yaml(widgetDefinition()),
    });
    expect(verdicts).toEqual(["a: admitted", "widgets.example.com: admitted"]);
  });

  test("an oversized document is refused, and the next file is read", async () => {
    const files = { "a.yaml": `a: ${"x".repeat(17 << 20)}`, "b.json": object("v1", "Namespace", "b") };
    const { verdicts, findings } = await reportOf(["check", "a.yaml", "b.json"], { files });
    expect(verdicts).toEqual(["a.yaml: denied", "b: admitted"]);
    expect(findings[0].message).toContain("16 MiB");
  });
});
