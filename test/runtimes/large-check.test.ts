import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { run } from "../support/processes.ts";
import { RUNTIMES } from "./runtimes.ts";

const project = await projectFrom();
afterAll(project.remove);

const BODIES = [
  "data: { a: b }\n",
  "dta: {}\n",
  "data: { a: b, a: c }\n",
  "data: [\n",
  "---\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: twin }\ndata: { from: file-INDEX }\n",
];
mkdirSync(join(project.folder, "many"));
for (let index = 0; index < 2000; index++) {
  const body = (BODIES[index % 50] ?? BODIES[0]).replace("INDEX", String(index));
  const text = `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: map-${index} }\n${body}`;
  const bytes = index % 7 ? Buffer.from(text) : Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  writeFileSync(join(project.folder, "many", `${index}.yaml`), bytes);
}

const script = join(dirname(project.bin), "reader-thread.js");
const original = readFileSync(script, "utf8");
const mark = join(project.folder, "started");

test.each(RUNTIMES)("a large check on $name says the same with its reading thread as without", async ({ command }) => {
  const [binary, ...flags] = command;
  const checkWith = (code: string) => {
    writeFileSync(script, code);
    const permitted = flags.length > 0 ? ["run", "-A"] : [];
    return run(binary, [...permitted, project.bin, "check", "--output=json", "many"], { cwd: project.folder });
  };
  rmSync(mark, { force: true });

  const helped = await checkWith(`(await import("node:fs")).writeFileSync(${JSON.stringify(mark)}, "");\n${original}`);
  const alone = await checkWith('throw new Error("broken");');

  expect(existsSync(mark)).toBe(true);
  expect(JSON.parse(helped.stdout).summary).toMatchObject({ admitted: 1960, denied: 80, warnings: 79 });
  expect(helped).toEqual({ ...alone, stderr: "" });
});
