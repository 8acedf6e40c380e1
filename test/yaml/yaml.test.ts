import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { MAX_DOCUMENT_LENGTH, splitDocuments, YamlError } from "../../src/yaml/documents.ts";
import { createLocator } from "../../src/yaml/locate.ts";
import { stringifyYaml } from "../../src/yaml/write.ts";
import { parseDocument, parseYaml, parseYamlDocuments } from "../../src/yaml/yaml.ts";
import { seededRandom } from "../differential/random.ts";
import { REFUSALS, VALUES } from "./cases.ts";
import { randomText } from "./random-text.ts";

describe("reading", () => {
  test.each(VALUES)("reads %j", (text, value) => {
    expect(parseYaml(`v: ${text}\n`)).toEqual({ v: value });
  });

  test.each(REFUSALS)("refuses %j", (text, problem) => {
    expect(() => parseYaml(`v: ${text}\n`)).toThrow(problem);
  });

  test("counts a fault's line from the start of the stream", () => {
    expect(() => parseYamlDocuments("a: 1\n---\nb: [1,\n2]\nc: *d\n")).toThrow("(line 5, column 4)");
  });

  test("gives each alias its own copy", () => {
    const [first, second] = parseYaml("[&a {k: 1}, *a]");
    expect(second).not.toBe(first);
  });

  test("tells of a repeated key, but not of one that overrides a merge", () => {
    const seen = [];
    parseDocument({ text: "<<: {a: 1}\na: 2\nb: 3\nb: 4\n", line: 10 }, (...args) => seen.push(args));
    expect(seen).toEqual([["b", { line: 13, column: 1 }]]);
  });
});

describe("random text", () => {
  test("has the value that another library wrote, in any style", () => {
    const text = fc
      .string({ unit: fc.constantFrom(..."ab1 :#-,[{'\"\n\\é"), maxLength: 30 })

      // That library leaves a colon at the end of a line unquoted, which is not YAML.
      .map((rest) => `k${rest.replaceAll(":\n", ":k\n")}k`);
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        text,
        fc.integer(),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(text, tie("value"), { maxKeys: 3 }),
      ),
    }));
    const style = fc.record({
      collectionStyle: fc.constantFrom("any", "flow"),
      defaultStringType: fc.constantFrom("PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE", "BLOCK_LITERAL", "BLOCK_FOLDED"),
      defaultKeyType: fc.constant("QUOTE_DOUBLE"),
      indentSeq: fc.boolean(),
      lineWidth: fc.constantFrom(0, 20),
    });
    const property = fc.property(value, style, (v, options) => {
      expect(parseYaml(stringify({ v }, options))).toEqual({ v });
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("is read, with a place for its fields, or refused with a place", () => {
    const random = seededRandom(1);
    for (let run = 0; run < 3000; run++) {
      const document = { text: randomText(random), line: 1 };
      let place;
      try {
        parseDocument(document);
      } catch (error) {
        expect(error, document.text).toBeInstanceOf(YamlError);
        place = error.position;
      }
      place ??= createLocator(document)(["v", random.pick(["a", 0]), "b"]);
      expect(document.text.split("\n")[place.line - 1].length, document.text).toBeGreaterThanOrEqual(place.column - 1);
    }
  });
});

describe("limits", () => {
  const bomb = Array.from({ length: 60 }, (_, i) => `a${i}: &a${i} ${i ? `[*a${i - 1}, *a${i - 1}]` : "x".repeat(99)}`);
  const tower = Array.from({ length: 300 }, (_, i) => `a${i}: &a${i} [${i ? `*a${i - 1}` : ""}]`);

  test.each([
    ["an alias bomb", bomb.join("\n"), "aliases expand"],
    ["nesting through aliases", tower.join("\n"), "nests more than 200"],
    ["a long object", `a:\n${"- x\n".repeat(2_000_000)}`, "longer than 6 MiB"],
    ["dense values", `a: [${"1,".repeat(2_000_000)}]`, "over 1.5 million values"],
    ["documents that kubectl would drop in silence", "a: 1\r---\rb: 2\r", "not CR"],
    ["nested brackets", "[".repeat(100_000), "nests more than 200"],
    ["nested dashes", "- ".repeat(1000), "nests more than 200"],
    ["nested JSON", `${'{"a":'.repeat(1001)}1${"}".repeat(1001)}`, "nests more than 1000"],
    ["a long document", "a".repeat(MAX_DOCUMENT_LENGTH + 1), "longer than 16 MiB"],
  ])("refuses %s", (_name, text, problem) => {
    expect(() => parseYaml(text)).toThrow(problem);
  });

  test("stops reading an endless document", () => {
    function* endless() {
      for (;;) yield "a".repeat(1 << 20);
    }
    expect(() => [...splitDocuments(endless())]).toThrow("longer than 16 MiB");
  });
});

describe("streams", () => {
  test.each([
    ["empty and comment-only documents", "---\n# a\n---\na: 1\n---  # b\n---\nb: 2\n---", [{ a: 1 }, { b: 2 }]],
    ["CRLF", "a: 1\r\n---\r\nb: 2\r\n", [{ a: 1 }, { b: 2 }]],
    ["JSON objects in a row", '{"a": "}{"}{"b": 2}\n\n{"c": 3}', [{ a: "}{" }, { b: 2 }, { c: 3 }]],
    ["JSON between separators", '{"a": 1}\n---\n{"b": 2}\n', [{ a: 1 }, { b: 2 }]],
    ["flow YAML that is not JSON", '{"a": yes,}\n', [{ a: true }]],
    ["a block scalar before a separator", "a: |\n  b\n---\nc: 1", [{ a: "b\n" }, { c: 1 }]],
    ["nothing", "", []],
  ])("reads %s", (_name, text, values) => {
    expect(parseYamlDocuments(text)).toEqual(values);
  });

  test("cuts the same documents wherever the chunks end", () => {
    const piece = fc.constantFrom("---\n", "--- # c\r\n", "a: 1\n", '{"b": "}"}', "\n", "---x\n", "  ");
    const property = fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), (pieces, size) => {
      const text = pieces.join("");
      const chunks = text.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
      expect([...splitDocuments(chunks)]).toEqual([...splitDocuments([text])]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("writing", () => {
  test("quotes what kubectl would not read as text", () => {
    expect(stringifyYaml({ a: "yes", b: "0X1", c: "500m", d: 2n ** 60n, on: "a\nb\n" })).toBe(
      'a: "yes"\nb: "0X1"\nc: 500m\nd: 1152921504606846976\n"on": |\n  a\n  b\n',
    );
  });

  test("reads back what it wrote", () => {
    const unit = fc.constantFrom(..."01_.ex-:#?'\"\\/ \t\n\r\x1b\x7f\u2028\ufeff<{[yn~é😀", "---", "...", "<<");
    const text = fc.string({ unit, maxLength: 6 });
    const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text), fc.dictionary(text, text));
    const property = fc.property(fc.dictionary(text, value), (object) => {
      expect(parseYaml(stringifyYaml(object))).toEqual(object);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("positions", () => {
  const locate = createLocator({ text: 'a:\n  - b: "x"\n    c: [1,\n22]\nyes: 1\nd: 1\nd: 2\n', line: 11 });

  test.each([
    ["a key with its scalar", ["a", 0, "b"], { line: 12, column: 5, length: 6 }],
    ["the key of a collection", ["a"], { line: 11, column: 1, length: 1 }],
    ["an item on an unindented line", ["a", 0, "c", 1], { line: 14, column: 1, length: 2 }],
    ["the parent of an absent field", ["a", 0, "z", "q"], { line: 12, column: 5, length: 6 }],
    ["a key that is read as a boolean", ["true"], { line: 15, column: 1, length: 6 }],
    ["the last of a repeated key", ["d"], { line: 17, column: 1, length: 4 }],
  ])("finds %s", (_name, path, span) => {
    expect(locate(path)).toEqual(span);
  });
});
