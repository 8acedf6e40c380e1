import { expect, test } from "vitest";
import { parseAhead } from "../../src/judge/manifests/parse-ahead.ts";
import { readManifests } from "../../src/judge/manifests/read.ts";
import { seededRandom } from "../differential/random.ts";
import { VALUES } from "../yaml/cases.ts";
import { randomText } from "../yaml/random-text.ts";

const HEADER = "apiVersion: v1\nkind: ConfigMap\n";
const inputOf = (text) => ({ name: "a.yaml", isInFolder: true, read: () => [text] });
const withoutJson = (entries) =>
  Array.from(entries, (entry: any) => ({ ...entry, document: { ...entry.document, json: undefined } }));

test("a file gives the same entries whether or not it was parsed ahead", () => {
  const random = seededRandom(7);
  const texts = [
    ...VALUES.map(([text]) => `v: ${text}\n`),
    "__proto__: { a: 1 }\nbig: 9007199254740993\nzero: -0.0\n---\n---\n- 1\n",
    ...Array.from({ length: 2000 }, () => randomText(random)),
  ];
  const numbers = ["1e999", "-1e999", "-0", "-0.0", "1e-999", "9223372036854775808", "-9223372036854775809", "1e18"];
  const asJson = numbers.map((number) => `{"apiVersion":"v1","kind":"ConfigMap","v":${number}}`);
  const asYaml = [...texts, ...numbers.map((number) => `v: ${number}\n`)].map((text) => HEADER + text);
  let parsedAhead = 0;
  for (const text of [...asJson, ...asYaml]) {
    const input = inputOf(text);
    const documents = parseAhead(input);
    if (!documents) continue;
    parsedAhead++;
    const entries = readManifests({ ...input, read: () => expect.unreachable(), parsed: () => documents });
    expect(withoutJson(entries), text).toStrictEqual(withoutJson(readManifests(input)));
  }
  expect(parsedAhead).toBeGreaterThan(300);
});

test.each([
  ["a repeated key", "a: 1\na: 2\n"],
  ["a fault", "a: [\n"],
  ["much text", `a: ${"x".repeat(40_000)}\n---\nb: ${"x".repeat(40_000)}\n`],
  ["aliases that expand to much", `a: &a ${"x".repeat(1000)}\nb: [${"*a,".repeat(100)}]\n`],
])("a file with %s is left for its turn", (_, text) => {
  expect(parseAhead(inputOf(HEADER + text))).toBeUndefined();
});
