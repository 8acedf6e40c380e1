import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJson } from "../../src/kube/json-text.ts";
import { stringifyYaml } from "../../src/yaml/yaml.ts";
import { kubeProgram } from "../support/programs.ts";
import { REFUSALS, VALUES } from "../yaml/cases.ts";

function kubectlReads(body) {
  const input = `apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: sample}\n${body}`;
  const args = ["label", "--local", "--filename", "-", "--output", "json", "read=yes"];
  return spawnSync(kubeProgram("kubectl"), args, { input, encoding: "utf8" });
}

test.each(VALUES)("kubectl reads %j as Postern does", (text, value) => {
  expect(parseJson(kubectlReads(`v: ${text}\n`).stdout).v).toEqual(value);
});

test.each(REFUSALS)("kubectl refuses %j too", (text) => {
  expect(kubectlReads(`v: ${text}\n`).stderr).toMatch(/error parsing/);
});

test("kubectl reads back what Postern writes", () => {
  const texts = [...VALUES, ...REFUSALS].map(([text]) => text).concat("<<", "\u2028", "\x85", " a\n b", "\ta\nb");
  const v = Object.fromEntries(texts.map((text) => [text, text]));
  expect(parseJson(kubectlReads(stringifyYaml({ v })).stdout).v).toEqual(v);
});
