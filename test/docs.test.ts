import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { parseConfig } from "../src/config/parse.ts";
import { postern } from "./support/cli.ts";
import { blocksOf, PAGES } from "./support/docs.ts";

const SOURCES = {
  "": "src/index.ts",
  "/testing/node": "adapters/testing/index.ts",
  "/testing/vitest": "src/testing/vitest.ts",
};

function sourceOf(subpath) {
  return resolve(SOURCES[subpath] ?? (subpath.startsWith("/schemas/") ? `.${subpath}.ts` : `src${subpath}/index.ts`));
}

const folder = mkdtempSync(join(tmpdir(), "postern-docs-"));
afterAll(() => rmSync(folder, { recursive: true }));

for (const [index, { name, code }] of blocksOf("ts", "import").entries()) {
  const file = join(folder, `${index}.ts`);
  writeFileSync(
    file,
    code.replace(/"postern(\/[^"]*)?"/g, (_, subpath = "") => JSON.stringify(sourceOf(subpath))),
  );
  // An example either declares tests, or asserts as it runs.
  (code.includes('from "vitest"') ? describe : test)(name, async () => void (await import(file)));
}

test.each(blocksOf("yaml", "# postern.yaml"))("$name is a valid configuration", ({ name, code }) => {
  expect(() => parseConfig(code, name)).not.toThrow();
});

test.each(blocksOf("yaml", "apiVersion:"))("$name is admitted", async ({ code }) => {
  const { code: exitCode, stdout, stderr } = await postern(["check", "-"], { stdin: code });
  expect(exitCode, stdout + stderr).toBe(0);
});

test.each(PAGES)("the links of $path lead somewhere", ({ path, text }) => {
  const anchorsOf = (file) =>
    PAGES.find((page) => page.path === file)
      ?.text.match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const broken = [
    ...text
      .replace(/^```.*?^```$/gms, "")
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
  ].filter(([, target, anchor]) => {
    const file = target ? join(dirname(path), target) : path;
    return !existsSync(file) || (anchor && !anchorsOf(file)?.includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
