import fc from "fast-check";
import { RE2JS } from "re2js";
import { build } from "rolldown";
import { expect, test } from "vitest";
import { patternCompiler } from "../../scripts/build/pattern-compiler.ts";
import { compilePattern, Pattern } from "../../src/kube/pattern/pattern.ts";
import { hasMatch, Search } from "../../src/kube/pattern/search.ts";

const ATOMS = ["a", "b", "K", ".", "[ab]", "[^a]", "\\w", "\\s", "\\pL", "😀", "^", "$", "\\b", "\\B", "\\z", ""];

const { expression } = fc.letrec<{ expression: string }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4, depthSize: "large" },
    fc.constantFrom(...ATOMS),
    fc.tuple(tie("expression"), fc.constantFrom("", "", "|"), tie("expression")).map((parts) => parts.join("")),
    fc
      .tuple(
        fc.constantFrom("(", "(?:", "(?i:", "(?m:", "(?s:"),
        tie("expression"),
        fc.constantFrom("", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}"),
      )
      .map(([open, inner, repeat]) => `${open}${inner})${repeat}`),
  ),
}));
const texts = fc.string({
  unit: fc.constantFrom("a", "a", "b", "k", "K", " ", "\n", "é", "😀"),
  maxLength: 14,
  size: "max",
});

function byRe2js(source: string, text: string): number[][] {
  const matcher = RE2JS.compile(source).matcher(text);
  const found: number[][] = [];
  while (matcher.find()) {
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, n) => [matcher.start(n), matcher.end(n)]);
    if (found.at(-1)?.[1] !== matcher.end()) found.push(groups.flat());
  }
  return found;
}

function searched(source: string, text: string, slice = Number.POSITIVE_INFINITY): Search {
  const search = new Search(new Pattern(source), text, "groups", -1);
  while (!search.advance(slice)) hasMatch(new Pattern("a*b"), "another search comes between");
  return search;
}

test("matches and groups are those that re2js finds, also when a search is interrupted", () => {
  const property = fc.property(expression, texts, fc.constantFrom(20, 1e9), (source, text, slice) => {
    const expected = byRe2js(source, text);
    expect(searched(source, text, slice).matches).toEqual(expected);
    expect(hasMatch(new Pattern(source), text)).toBe(expected.length > 0);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PATTERN_COUNT ?? 3000) });
}, 120_000);

test.each([
  [String.raw`^\p{ASCII}\pl\p{^Decimal Number}$`, "aéb", "aé1"],
  [String.raw`^\p{greek}\p{Old_Persian}\P{uppercase_letter}$`, "α𐎠a", "α𐎠A"],
  [String.raw`^\Q\p{Emoji}\E\\pl$`, String.raw`\p{Emoji}\pl`, "😀a"],
  ["^(?:(?P<n>a)|(?P<n>b))$", "b", "c"],
  ["^(?P<n>a)[(?P<n>]$", "aP", "a_"],
  ["^[a[:]+$", "a[:", "\\"],
])("%s is read as Go reads it", (source, matching, other) => {
  expect([matching, other].map((text) => hasMatch(new Pattern(source), text))).toEqual([true, false]);
});

test.each(["Emoji", "Alphabetic", "Garay", "IsLatin"])("Go has no class %s", (name) => {
  expect(compilePattern(`a\\p{${name}}`)).toBe(`error parsing regexp: invalid character class range: \`\\p{${name}}\``);
});

test("the part of re2js that the package is built with compiles and refuses as the whole does", async () => {
  const { output } = await build({ input: "src/kube/pattern/pattern.ts", plugins: [patternCompiler], write: false });
  const built = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
  const shapeOf = (compiled) => JSON.stringify(compiled);
  const classes = ["\\p{Greek}", "\\p{No such}", "\\p{Emoji}", "\\p{Letter}", "(?i)\\p{Lu}"];
  const stray = fc.constantFrom("", "", "(", "[b-a]", "**", "(?P<n>x)", "{1001}", "\\8", ...classes);
  const property = fc.property(expression, stray, expression, (...parts) => {
    expect(shapeOf(built.compilePattern(parts.join("")))).toBe(shapeOf(compilePattern(parts.join(""))));
  });

  expect(output[0].code).not.toContain("Backtracker");
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each(["[a-z]+@x[.]io|[0-9a-f]{2}", "a*b|a", "(a|aa)+b|", "^(a+)+$"])(
  "the work of %s grows with the text",
  (source) => {
    const work = (length: number) => searched(source, `${"a".repeat(length)}!`).work;
    expect(work(40_000) / work(4000)).toBeLessThan(10.1);
  },
);

test("a search that nothing can interrupt gives up", () => {
  expect(hasMatch(new Pattern("[a-z]{1000}!"), "a".repeat(3_000_000))).toBeUndefined();
}, 60_000);

test("patterns that requests bring share one bounded cache", () => {
  const first = compilePattern("first");
  expect(compilePattern("first")).toBe(first);
  for (let n = 0; n < 100; n++) compilePattern(`${n}[a-z]{1000}`);
  expect(compilePattern("first")).not.toBe(first);
});
