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

test.each(["rule.ts", "rule.mjs"])("%s imports postern where it is not installed, and may print", async (name) => {
  const cwd = folderWith({
    "postern.yaml": { version: 1, plugins: [name] },
    "settings.json": configMap(),
    "separator.cjs": 'module.exports = require("node:path").posix.sep;',
    [name]: PLUGIN,
  });

  const { stdout, stderr } = await run(process.execPath, [project.bin, "check", "-o", "json", "settings.json"], {
    cwd,
  });

  expect(stderr).toBe("debugging\n");
  expect(JSON.parse(stdout).results[0].findings).toMatchObject([{ rule: "plugin/noisy", message: name }]);
});
