import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { describe, expect, test } from "vitest";
import { copy, equal } from "../../src/kube/json.ts";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";
import { diff } from "../../src/patch/diff.ts";
import { applyPatch } from "../../src/patch/json-patch.ts";

const SEEDED = { seed: 7, numRuns: 600 };
const plain = (value) => JSON.parse(JSON.stringify(value));

// Few keys and values, so that two documents have much in common.
const documentsWith = (keys) =>
  fc
    .letrec((tie) => ({
      value: fc.oneof({ maxDepth: 4 }, fc.constantFrom(null, 0, 1, "a", "b", true), tie("list"), tie("map")),
      list: fc.array(tie("value"), { maxLength: 5 }),
      map: fc.dictionary(fc.constantFrom("name", "a/b", "~", "", "0", ...keys), tie("value")),
    }))
    .map.map(plain);

describe("JSON text", () => {
  test.each([
    ['{"a":9007199254740993}', { a: 9007199254740993n }],
    [
      '{"a": [ -9223372036854775808, 1.5, "x\\\\", null, true ]}',
      { a: [-9223372036854775808n, 1.5, "x\\", null, true] },
    ],
    ['{"a":9007199254740991,"":{}}', { a: 9007199254740991, "": {} }],
    ['{"a":":12345678901234567"}', { a: ":12345678901234567" }],
    ["[9223372036854775808]", [2 ** 63]],
  ])("reads %s", (text, value) => expect(parseJson(text)).toEqual(value));

  test("keeps an int64 and a key named __proto__ both ways", () => {
    const text = '{"__proto__":{"n":9223372036854775807},"list":[1,"two"]}';
    expect(stringifyJson(copy(parseJson(text)))).toBe(text);
  });

  test("the exact path reads what JSON.parse reads", () => {
    const safe = fc.json().filter((text) => !/\d{16}/.test(text.replace(/\.\d+/g, "")));
    fc.assert(
      fc.property(safe, (text) =>
        equal(parseJson(`[9007199254740993,${text}]`), [9007199254740993n, JSON.parse(text)]),
      ),
      SEEDED,
    );
  });
});

describe("diff", () => {
  test("another implementation gets from before to after with it", () => {
    const document = documentsWith([]);
    fc.assert(
      fc.property(document, document, (before, after) => {
        expect(jsonPatch.applyPatch(plain(before), diff(before, after), true).newDocument).toEqual(after);
      }),
      SEEDED,
    );
  });

  test("keys that Object has are ordinary", () => {
    const document = documentsWith(["__proto__", "constructor", "hasOwnProperty"]);
    fc.assert(
      fc.property(document, document, (before, after) => equal(applyPatch(before, diff(before, after)), after)),
      SEEDED,
    );
  });

  const [a, b, c] = ["a", "b", "c"].map((name) => ({ name, image: `${name}:1` }));
  test.each([
    ["a prepended item", [a, b], [c, a, b], [{ op: "add", path: "/0", value: c }]],
    ["a removed item", [a, b, c], [a, c], [{ op: "remove", path: "/1" }]],
    [
      "a prepended item and an edited one",
      [a, b],
      [c, { ...a, image: "a:2" }, b],
      [
        { op: "add", path: "/0", value: c },
        { op: "replace", path: "/1/image", value: "a:2" },
      ],
    ],
    ["a key set to undefined", { a: 1 }, { a: undefined, b: undefined }, [{ op: "remove", path: "/a" }]],
  ])("is minimal for %s", (_, before, after, patch) => expect(diff(before, after)).toEqual(patch));
});

describe("applyPatch", () => {
  const document = { map: { k: 1 }, list: [1, 2] };

  test.each([
    [{ op: "replace", path: "/map/new", value: 2 }, { map: { k: 1, new: 2 } }],
    [{ op: "add", path: "/list/-", value: 3 }, { list: [1, 2, 3] }],
    [{ op: "remove", path: "/list/-1" }, { list: [1] }],
    [
      { op: "move", from: "/map/k", path: "/list/0" },
      { map: {}, list: [1, 1, 2] },
    ],
    [{ op: "test", path: "/map/k", value: 1 }, {}],
  ])("%j", (operation, changed) => expect(applyPatch(document, [operation])).toEqual({ ...document, ...changed }));

  test.each([
    [{ op: "add", path: "/absent/k", value: 1 }, "no parent"],
    [{ op: "add", path: "/map/constructor/x", value: 1 }, "no parent"],
    [{ op: "remove", path: "/map/toString" }, "nothing to remove"],
    [{ op: "replace", path: "/list/2", value: 1 }, "outside its list"],
    [{ op: "_get", path: "/map" }, "no operation"],
  ])("refuses %j", (operation, fault) => expect(() => applyPatch(document, [operation])).toThrow(fault));

  test("a failed test gives nothing", () => {
    expect(applyPatch(document, [{ op: "test", path: "/map/k", value: 2 }])).toBeUndefined();
  });
});
