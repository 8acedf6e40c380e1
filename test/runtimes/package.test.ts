import { chmodSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { blocksOf } from "../support/docs.ts";
import { run, startProcess, until } from "../support/processes.ts";
import { program } from "../support/programs.ts";
import { RUNTIMES } from "./runtimes.ts";

const project = await projectFrom("test/runtimes/fixtures/testing", { packed: true, devDependencies: ["@types/node"] });
const inProject = { cwd: project.folder, env: { ...process.env, NO_COLOR: "1" } };
afterAll(project.remove);

test.each(["deno", "bun"])("postern/testing works under %s test", async (name) => {
  const { code, stdout, stderr } = await run(program(name), ["test", "./helpers.js"], inProject);

  expect(stdout + stderr).toMatch(/\b3 pass/);
  expect(code).toBe(0);
});

test("deno check passes", { timeout: 300_000 }, async () => {
  const { code, stderr } = await run(program("deno"), ["task", "check"]);

  expect(code, stderr).toBe(0);
});

test.each(RUNTIMES)("the manual's own server runs on $name", async ({ adapter, command: [binary, ...flags] }) => {
  const { code } = blocksOf("js", "import").find(({ name }) => name.includes("runtimes.md"));
  writeFileSync(join(project.folder, "own.js"), code.replace('"postern/node"', `"postern/${adapter}"`));

  const { stdout, stderr } = await run(
    binary,
    [...flags.filter((flag) => flag !== "--no-config"), "own.js"],
    inProject,
  );

  expect(stdout, stderr).toBe("ok\n");
});

test("postern serve starts without the packages and packs that it does not need", async () => {
  const hooks = `import { writeSync } from "node:fs";
    export function load(url, context, next) { writeSync(1, url + "\\n"); return next(url, context); }`;
  writeFileSync(join(project.folder, "hooks.js"), hooks);
  writeFileSync(
    join(project.folder, "trace.js"),
    '(await import("node:module")).register("./hooks.js", import.meta.url);',
  );
  writeFileSync(join(project.folder, "postern.yaml"), "version: 1\nkubernetesVersion: 1.33");
  const server = startProcess(process.execPath, ["--import=./trace.js", project.bin, "serve", "--port=0"], inProject);
  onTestFinished(() => void server.stop());

  await until("the start", () => server.output().includes('"listening"'));

  expect(server.output()).toContain("node_modules/hono/");
  expect(server.output().match(/node_modules\/(tsx|esbuild|@peculiar|reflect-metadata|tinyglobby)\//g)).toBeNull();
  expect(new Set(server.output().match(/(?<=\/)1\.\d\d(?=[-.]\w+)/g))).toEqual(new Set(["1.33"]));
});

test.each(RUNTIMES)(
  "a slow reader gets the whole of a long report on $name",
  async ({ adapter, command: [binary] }) => {
    const manifest = (index) =>
      JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: `c${index}` } });
    writeFileSync(
      join(project.folder, "many.json"),
      Array.from({ length: 1000 }, (_, index) => manifest(index)).join("\n"),
    );
    const command = [
      binary,
      ...(adapter === "deno" ? ["run", "-A"] : []),
      project.bin,
      "check",
      "-o",
      "json",
      "many.json",
    ];

    const { stdout } = await run("sh", ["-c", '"$@" | { sleep 2; cat; }', "sh", ...command], inProject);

    expect(JSON.parse(stdout).results).toHaveLength(1000);
  },
);

test.each([
  { folder: "its own", mode: 0o700, isUsed: true },
  { folder: "one that others may write to", mode: 0o777, isUsed: false },
])("Node 24 keeps compiled code in $folder: $isUsed", async ({ mode, isUsed }) => {
  const home = join(project.folder, `cache-${mode}`);
  const compiled = join(home, "postern/compiled");
  mkdirSync(compiled, { recursive: true });
  chmodSync(compiled, mode);
  const env = { ...inProject.env, XDG_CACHE_HOME: home, NODE_COMPILE_CACHE: "", NODE_DISABLE_COMPILE_CACHE: undefined };

  const { code } = await run(program("node24"), [project.bin, "check", "--help"], { ...inProject, env });

  expect(code).toBe(0);
  expect(readdirSync(compiled, { recursive: true }).length > 1).toBe(isUsed);
});
