import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EXAMPLES } from "../../../playground/examples/index.ts";
import { folderWith, postern } from "../../support/cli.ts";

test("what it writes passes its own test, and denies a manifest", async () => {
  const cwd = folderWith();
  expect(await postern(["init"], { cwd })).toMatchObject({ code: 0, stdout: expect.stringContaining("postern test") });

  expect(await postern(["test"], { cwd })).toMatchObject({ code: 0, stdout: expect.stringContaining("2 passed") });
  expect(await postern(["check", "."], { cwd })).toMatchObject({ code: 0, stderr: "" });
  const denial = await postern(["check", "-"], { cwd, stdin: EXAMPLES[0].case.manifests });
  expect(denial).toMatchObject({ code: 1, stdout: expect.stringContaining("run at most 10 replicas") });
});

test.each(["postern.yaml", "postern.yml", "tests/replica-limit.test.yaml", "policies"])(
  "it writes nothing beside an existing %s",
  async (path) => {
    const cwd = folderWith({ [path]: "mine" });

    const { code, stderr } = await postern(["init"], { cwd });

    expect({ code, stderr }).toEqual({ code: 2, stderr: `postern: ${path} exists already, so nothing was written\n` });
    expect(readdirSync(cwd)).toEqual([path.split("/")[0]]);
    expect(readFileSync(join(cwd, path), "utf8")).toBe("mine");
  },
);
