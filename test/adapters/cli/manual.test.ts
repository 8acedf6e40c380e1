import { expect, test } from "vitest";
import { postern } from "../../support/cli.ts";
import { blocksOf, PAGES } from "../../support/docs.ts";

const inManual = ({ name }) => name.startsWith("docs/reference/cli.md");

test.each(blocksOf("console", "$ postern").filter(inManual))("$name shows the real output", async ({ code }) => {
  const [line, ...output] = code.split("\n");
  const { stdout, stderr } = await postern(line.split(" ").slice(2), { cwd: "examples/quickstart" });
  // On a slow machine, a line of progress comes first.
  expect(stderr.replace(/.* objects so far\n/g, "") + stdout).toBe(output.join("\n"));
});

test("docs/reference/cli.md names every option of every command, and no other", async () => {
  const optionsIn = (text) => [...new Set(text.match(/(?<![\w-])--[a-z][\w-]*/g))].sort();
  const { stdout: overview } = await postern(["--help"]);
  const helps = await Promise.all(overview.match(/(?<=^ {2})[a-z]+/gm).map((name) => postern([name, "--help"])));
  const listed = [overview, ...helps.map(({ stdout }) => stdout.split("Examples:")[0])].join();
  expect(optionsIn(PAGES.find(({ path }) => path === "docs/reference/cli.md").text)).toEqual(optionsIn(listed));
});

test("the quick start shows one mutation and one denial", async () => {
  const [{ code: line }] = blocksOf("sh", "npx").filter(({ name }) => name.startsWith("examples/quickstart/"));
  const { code, stdout, stderr } = await postern(line.trim().split(" ").slice(2), { cwd: process.cwd() });
  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  expect(stdout.match(/^ {2}(\+|error:) .*/gm)).toEqual([
    "  + spec.template.spec.securityContext.runAsNonRoot: true",
    "  error: run at most 10 replicas",
  ]);
});
