import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { equal } from "../../src/kube/json.ts";
import { parseJson } from "../../src/kube/json-text.ts";
import { stringifyYaml } from "../../src/yaml/write.ts";
import { parseYaml } from "../../src/yaml/yaml.ts";
import { seededRandom } from "../differential/random.ts";
import { kubeProgram } from "../support/programs.ts";
import { REFUSALS, VALUES } from "../yaml/cases.ts";
import { randomText } from "../yaml/random-text.ts";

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

test("kubectl and Postern agree on nearly all random text, typos included", () => {
  const folder = mkdtempSync(join(tmpdir(), "postern-yaml-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const random = seededRandom(1);
  const texts = Array.from({ length: 3000 }, (_, index) => {
    const text = `apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: s${index}}\n${randomText(random)}`;
    writeFileSync(join(folder, `${index}.yaml`), text);
    return text;
  });
  const args = ["label", "--local", "--filename", folder, "--output", 'jsonpath={@}{"\\n"}', "read=yes"];
  const { stdout } = spawnSync(kubeProgram("kubectl"), args, { encoding: "utf8", maxBuffer: 1 << 26 });
  const theirs = new Map(
    stdout
      .trim()
      .split("\n")
      .map(parseJson)
      .map((object) => [object.metadata.name, object]),
  );

  const content = (object) => object && { ...object, metadata: undefined };
  const ours = (text) => {
    try {
      return parseYaml(text);
    } catch {
      return undefined;
    }
  };
  // What is left is such as a bracket in a tag, or a block's "|" alone on a line at its key's column.
  const differing = texts.filter((text, index) => !equal(content(ours(text)), content(theirs.get(`s${index}`))));
  expect(theirs.size).toBeGreaterThan(1500);
  expect(differing.length / texts.length, JSON.stringify(differing)).toBeLessThan(0.003);
});
