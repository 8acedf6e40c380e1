import { afterAll, expect, test } from "vitest";
import { projectFrom } from "../../support/built-package.ts";
import { folderWith } from "../../support/cli.ts";
import { configMap } from "../../support/objects.ts";
import { run } from "../../support/processes.ts";

const project = await projectFrom();
afterAll(project.remove);

const PLUGIN = `
import { definePlugin } from "postern";
import { podSecurity } from "postern/plugins";
import separator from "./separator.cjs";

const noisy = definePlugin({
  name: "noisy",
  validate({ deny }) {
    console.log("debugging");
    deny(import.meta.url.split(separator).at(-1));
  },
});
export default [podSecurity({ level: "baseline" }), noisy];
`;

function checkWith(name, source) {
  const cwd = folderWith({
    "postern.yaml": { version: 1, plugins: [name] },
    "settings.json": configMap(),
    "separator.cjs": 'module.exports = require("node:path").posix.sep;',
    [name]: source,
  });
  return run(process.execPath, [project.bin, "check", "-o", "json", "settings.json"], { cwd });
}

test.each(["rule.ts", "rule.mjs"])("%s imports postern where it is not installed, and may print", async (name) => {
  const { stdout, stderr } = await checkWith(name, PLUGIN);

  expect(stderr).toBe("debugging\n");
  expect(JSON.parse(stdout).results[0].findings).toMatchObject([{ rule: "plugin/noisy", message: name }]);
});

test("a TypeScript plugin's files keep their own locations, and its packages load as Node loads them", async () => {
  const cwd = folderWith({
    "postern.yaml": { version: 1, plugins: ["rule.ts"] },
    "settings.json": configMap(),
    "rule.ts": `import { own } from "./lib/own.js"; import { where } from "pkg";
      export default { name: "rule", validate: ({ deny }) => deny(own + " " + where) };`,
    "lib/own.ts": `import { readFileSync } from "node:fs";
      export const own: string = readFileSync(new URL("own.txt", import.meta.url), "utf8");`,
    "lib/own.txt": "beside",
    "node_modules/pkg/package.json": { exports: { module: "./none.js", default: "./index.cjs" } },
    "node_modules/pkg/index.cjs": 'exports.where = require("node:path").basename(module.path);',
  });
  const { stdout } = await run(process.execPath, [project.bin, "check", "settings.json"], { cwd });
  expect(stdout).toContain("beside pkg");
});

test("a TypeScript plugin's fault names its line", async () => {
  const { stderr } = await checkWith("rule.ts", "interface A {}\nexport default {{");
  expect(stderr).toContain("rule.ts:2:17: ");
});

test("a TypeScript plugin may await at its top level, whatever package.json says", async () => {
  const source = 'export default await Promise.resolve({ name: "rule", validate() {} });';
  expect(await checkWith("rule.ts", source)).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  { leaves: "a timer", body: "setTimeout(() => process.exit(9), 30_000)", want: { code: 0, stderr: "" } },
  {
    leaves: "a rejected promise",
    body: 'Promise.reject(new Error("hunter2"))',
    want: { code: 2, stderr: expect.stringMatching(/^(?!.*hunter)postern: an error that nothing caught.*rule.mjs:1/s) },
  },
])("the exit code is true when a plugin leaves $leaves behind", async ({ body, want }) => {
  expect(await checkWith("rule.mjs", `export default { name: "rule", validate() { ${body}; } };`)).toMatchObject(want);
});

test("a plugin that never finishes setting up is an error, not a silent exit", async () => {
  const source = 'export default { name: "rule", setup: () => new Promise(() => {}) };';
  expect(await checkWith("rule.mjs", source)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("never settles"),
  });
});
