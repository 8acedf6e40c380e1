import { expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { postern } from "../../support/cli.ts";

const COMMANDS = ["check", "audit", "serve", "schemas", "webhooks", "bundle"];

test.each([[[]], [["--help"]], [["-h"]], [["help"]]])("%j lists every command", async (args) => {
  const { code, stdout } = await postern(args);
  expect(code).toBe(0);
  for (const name of COMMANDS) expect(stdout).toContain(`\n  ${name} `);
});

test.each(COMMANDS)("%s --help gives its options and examples", async (name) => {
  const { code, stdout } = await postern([name, "--help"]);
  expect(code).toBe(0);
  const [options, examples] = stdout.split("Examples:");
  const own = [...examples.matchAll(new RegExp(`postern ${name}\\b([^|\\n]*)`, "g"))].map(([, args]) => args);
  expect(own).not.toEqual([]);
  for (const flag of own.join(" ").match(/--[\w-]+/g) ?? []) expect(options).toContain(`${flag} `);
});

test.each(["--version", "version"])("%s is the package's", async (word) => {
  expect(await postern([word])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: "" });
});

test.each([
  ["chekc", 'unknown command chekc (did you mean "check"?)'],
  ["constructor", "unknown command constructor"],
  ["--verison", 'unknown option --verison (did you mean "--version"?)'],
  ["check --dif .", 'unknown option --dif (did you mean "--diff"?)'],
  ["check -diff .", 'unknown option -diff (did you mean "--diff"?)'],
  ["check -f web.yaml", "name files and folders without it"],
  ["check --constructor", "unknown option --constructor"],
  ["check --output sarfi .", 'not "sarfi" (did you mean "sarif"?)'],
  ["check . --config", "--config needs a value"],
  ["check --config --diff .", "--config needs a value"],
  ["check --diff=yes .", "--diff takes no value"],
  ["check -n a -n b .", "-n can be given only once"],
  ["check --explain -o sarif .", "--explain needs --output text or json"],
  ["check --context prod .", "need --server"],
  ["check --server --old a .", "leave out --old"],
  ["audit pods", 'unexpected argument "pods"'],
])("postern %s is refused", async (line, message) => {
  const { code, stdout, stderr } = await postern(line.split(" "));
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).toMatch(/^postern: .*\nSee postern( \w+)? --help\.\n$/);
});

test("any other error is one line, without a stack", async () => {
  const { code, stderr } = await postern(["check", "--config", "absent.yaml", "."]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: "postern: absent.yaml: no such file or directory\n" });
});
