// Each folder of fixtures ran on that release, which wrote its pack.json and bundle.js. Never write those again.
import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { projectFrom } from "../support/built-package.ts";
import { run } from "../support/processes.ts";

describe.each(readdirSync("test/compatibility/fixtures"))("what was made with %s", (release) => {
  let project;
  beforeAll(async () => void (project = await projectFrom(`test/compatibility/fixtures/${release}`)));
  afterAll(() => project.remove());
  const node = (...args) => run(process.execPath, args, { cwd: project.folder });

  test.each(["library.js", "worker.js"])("%s still runs", async (program) => {
    const { code, stderr } = await node(program);
    expect(code, stderr).toBe(0);
  });

  test("its postern.yaml and pack give the same verdicts", async () => {
    const { stdout, stderr } = await node(project.bin, "check", "pods.yaml", "-o", "json");
    expect(JSON.parse(stdout || "{}").results, stderr).toMatchObject([
      { object: { name: "good" }, verdict: "admitted" },
      { object: { name: "stray" }, verdict: "denied" },
      { object: { name: "exempt" }, verdict: "admitted" },
    ]);
  });

  test("and are registered as before", async () => {
    expect(await project.postern(["webhooks"])).toMatch(
      /url: https:\/\/postern.example\/validate[\s\S]*monitoring|monitoring[\s\S]*\/validate/,
    );
  });
});
