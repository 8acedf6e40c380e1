import { expect, test } from "vitest";
import { caseFrom } from "../../playground/case.ts";
import { EXAMPLES } from "../../playground/examples/index.ts";
import { judge } from "../../playground/judge/judge.ts";
import { writeTest } from "../../playground/judge/test-file.ts";
import { postern } from "../support/cli.ts";

/** An example, with `[from, to]` replaced in a text, or another value for a key. */
function edited(title, edits = {}) {
  const given = caseFrom(EXAMPLES.find((example) => example.title === title).case);
  for (const [key, edit] of Object.entries(edits))
    given[key] = Array.isArray(edit) ? given[key].replace(...edit) : edit;
  return given;
}

const remarksOf = ({ remarks, objects }) => [...remarks, ...objects.flatMap((object) => object.remarks)];

test.each([
  ["A policy", {}, "denied", "run at most 10 replicas"],
  ["A policy", { manifests: ["12", "3"] }, "admitted"],
  ["A mutation", {}, "admitted"],
  ["A CRD rule", {}, "denied", "must not exceed max"],
  ["A CRD rule", { manifests: ["min: 8", "min: 8\n  max: 8"] }, "admitted"],
  ["Pod Security", {}, "denied", "privileged"],
  ["Pod Security", { manifests: ["true", "false"] }, "admitted"],
  ["A Kyverno policy", {}, "denied", "name a version"],
  ["A Kyverno policy", { manifests: ["latest", "1.37"] }, "admitted"],
  ["Who may change it", {}, "denied", "only admins"],
  ["Who may change it", { groups: "staff, admins" }, "admitted"],
  ["Who may change it", { old: "" }, "admitted"],
  ["Who may change it", { old: ["billing", "other"] }, "admitted", "no manifest has this old object's"],
  ["An upgrade that breaks", {}, "admitted", "1.32"],
  ["An upgrade that breaks", { release: "1.32" }, "denied", "removed"],
  ["An upgrade that breaks", { release: "1.32", manifests: ["v1beta3", "v1"] }, "admitted"],
  ["A policy", { operation: "DELETE" }, "admitted"],
  ["A policy", { operation: "DELETE", policies: [/CREATE(.*) object\./s, "DELETE$1 oldObject."] }, "denied", "at most"],
  ["A policy", { release: "1.12" }, "failed", "not for 1.12"],
  ["A policy", { settings: "allowedHosts: [example.com]" }, "failed", "allowedHosts"],
  ["A policy", { manifests: "" }, "unchecked"],
])("%s with %j is %s", async (title, edits, verdict, message = undefined) => {
  const report = await judge(edited(title, edits));
  expect(remarksOf(report).map((remark) => remark.message)).toEqual(message ? [expect.stringContaining(message)] : []);
  expect(report.verdict).toBe(verdict);
});

test.each([
  ["a denial", {}, "manifests", 6],
  ["a misspelt field", { manifests: ["image:", "imag:"] }, "manifests", 15],
  ["an expression that does not compile", { policies: ["<= 10", "<="] }, "policies", 13],
  ["a tab in a policy", { policies: ["  name:", "\tname:"] }, "policies", 4],
])("%s is placed on its line", async (_name, edits, pane, line) => {
  expect(remarksOf(await judge(edited("A policy", edits)))[0].place).toMatchObject({ pane, line });
});

test("a change names its author, and a skipped step its reason", async () => {
  const [mutated] = (await judge(edited("A mutation"))).objects;
  expect(mutated.diffs.filter(({ isRoutine }) => !isRoutine)).toMatchObject([
    {
      author: { name: "policy default-team", place: { line: 4 } },
      edits: [{ parent: "metadata.labels", added: "+ team: platform" }],
    },
  ]);

  const [skipped] = (await judge(edited("A mutation", { manifests: ["app:", "team:"] }))).objects;
  const step = skipped.stages[1].steps.find(({ actor }) => actor.type === "policy");
  expect(step).toMatchObject({ outcome: "skipped", notes: [expect.stringContaining("has-no-team")] });
});

test.each([
  ["A policy", {}, "result: fail"],
  ["A policy", { manifests: ["  replicas: 12\n", ""] }, "result: pass"],
  ["A policy", { operation: "DELETE" }, "result: skip"],
  ["A mutation", {}, "team: platform"],
  ["A Kyverno policy", {}, "message: name a version"],
  ["Who may change it", {}, "result: fail"],
  ["Who may change it", { groups: "admins" }, "result: pass"],
])("%s with %j is saved as a test that passes, with %s", async (title, edits, expectation) => {
  const text = await writeTest(edited(title, edits));
  expect(text).toContain(expectation);
  const { code, stdout } = await postern(["test"], { files: { "any name.yaml": text } });
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("1 passed") });
});

test("a saved test fails once its policy is loosened", async () => {
  const text = (await writeTest(edited("A policy"))).replace("<= 10", "<= 20");
  expect((await postern(["test"], { files: { "a.yaml": text } })).code).toBe(1);
});

test("a case without a policy is not saved as a test that asserts nothing", async () => {
  await expect(writeTest(edited("Pod Security"))).rejects.toThrow("needs a policy");
});
