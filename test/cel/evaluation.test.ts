import { describe, expect, test } from "vitest";
import { CelError, COST_BUDGET, Evaluation, PolicyCompiler } from "../../src/cel/index.ts";
import { evaluate, outcome } from "./support.ts";

describe("the libraries", () => {
  test.each([
    "'a😀b'.substring(1, 2) == '😀' && 'a,b,c'.split(',', 2) == ['a', 'b,c']",
    "'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a1'.find('[0-9]') == '1'",
    "[3, 1, 2].max() == 3 && [1.5, 1.0].sum() == 2.5 && ![2, 1].isSorted()",
    "[3, 1, 3].distinct().sort() == [1, 3] && lists.range(4).slice(1, 3).reverse() == [2, 1]",
    "[[1], [2, 3]].flatten() == [1, 2, 3] && ['bb', 'a'].sortBy(x, size(x)) == ['a', 'bb']",
    "sets.equivalent([1, 2], [2, 1, 1]) && !sets.intersects([1], [2])",
    "url('https://[::1]:80/a b?x=1&x=2').getQuery() == {'x': ['1', '2']} && !isURL('example.com')",
    "cidr('10.0.0.0/8').containsIP('10.1.2.3') && !isIP('010.0.0.1') && !ip.isCanonical('2001:DB8::1')",
    "quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('1k').add(1).asInteger() == 1001",
    "semver('1.0.0-rc.1').isLessThan(semver('v1', true)) && !isSemver('1.0')",
    "format.dns1123Label().validate('A').hasValue() && !format.named('other').hasValue()",
    "timestamp('2024-07-01T23:00:00Z').getDate('Europe/Paris') == 2",
    "{1u: 'a'}[dyn(1.0)] == 'a' && size({dyn(0): 1, dyn(0u): 2}) == 2",
  ])("%s", (source) => {
    expect(outcome(source)).toBe(true);
  });
});

describe("cost", () => {
  const items = (length: number) => ({ items: Array.from({ length }, (_, index) => index) });

  test("an expression may cost a million", () => {
    const pairs = "items.all(a, items.all(b, a + b >= 0))";
    expect(outcome(pairs, items(370))).toBe(true);
    expect(outcome(pairs, items(380))).toBe("cost limit exceeded: an expression may cost 1000000");
  });

  test.each([
    ["behind ||", "items.all(a, items.all(b, true)) || true"],
    ["in a range", "size(lists.range(5000000)) > 0"],
    ["in text that doubles", `size([dyn('ab')]${".map(x, x + x)".repeat(40)}[0]) > 0`],
    ["in a list that doubles", `size([[1]]${".map(x, x + x)".repeat(40)}[0]) > 0`],
    ["in a search that the server takes for cheap", "[items.map(x, items)].all(x, items.all(a, x == x))"],
    ["in a precision", "'%.999999999f'.format([1.0]) == ''"],
  ])("a runaway %s is stopped", (_, source) => {
    expect(outcome(source, items(1000))).toMatch(/^cost limit exceeded/);
  });

  test("a pattern that would backtrack for ever gives an answer", () => {
    expect(outcome("text.matches('^(a+)+$')", { text: `${"a".repeat(10_000)}!` })).toBe(false);
  });

  test("a search that would start again at every match is answered", () => {
    expect(outcome("size(text.findAll('[a-z]+@x[.]io|[0-9a-f]{2}'))", { text: "a".repeat(40_000) })).toBe(20_000);
  });

  test("a large map is listed once, as its size costs the server nothing", () => {
    const map = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`key${n}`, n]));
    expect(outcome("map.all(key, size(map) > 0)", { map })).toBe(true);
  });

  test("expressions share a budget of ten million", () => {
    const program = new PolicyCompiler({ hasParams: false }).compile("object.contains(object)", "condition");
    const evaluation = new Evaluation({ object: "x".repeat(9990) });
    const results = Array.from({ length: 11 }, () => evaluation.evaluate(program));
    expect(results.slice(0, 10)).toEqual(Array(10).fill(true));
    expect(results[10]).toMatchObject({ message: expect.stringContaining("ran out of cost budget") });
  });

  test("a variable is paid for once, and only if it is read", () => {
    const compiler = new PolicyCompiler({ hasParams: false });
    compiler.defineVariable("dear", "object.contains(object)");
    const spent = (source: string) => {
      const evaluation = new Evaluation({ object: "x".repeat(1000) });
      evaluation.evaluate(compiler.compile(source, "condition"));
      return Math.round((COST_BUDGET - evaluation.remaining) / 10_000);
    };
    expect([spent("true || variables.dear"), spent("variables.dear && variables.dear")]).toEqual([0, 1]);
  });
});

describe("nothing of JavaScript is reachable", () => {
  const bindings = { map: { a: 1 }, list: [1], text: "a" };
  const owners = [
    "map",
    "list",
    "text",
    "{'a': 1}",
    "1u",
    "b'a'",
    "url('/a')",
    "duration('1s')",
    "int",
    "optional.of(map).value()",
  ];
  const members = [
    ...Object.getOwnPropertyNames(Object.prototype),
    "length",
    "value",
    "content",
    "nanos",
    "name",
    "octets",
  ];

  test.each(owners)("through the members of %s", (owner) => {
    for (const member of members) {
      expect(evaluate(`dyn(${owner}).${member}`, bindings), member).toBeInstanceOf(CelError);
      expect(evaluate(`dyn(${owner})[key]`, { ...bindings, key: member }), member).toBeInstanceOf(CelError);
      expect(evaluate(`has(dyn(${owner}).${member})`, bindings), member).not.toBe(true);
      expect(evaluate(`'${member}' in dyn(${owner})`, bindings), member).not.toBe(true);
    }
  });

  test.each(["globalThis", "process", "constructor", "__proto__", "eval('1')", "toString()", "'a'.constructor('b')"])(
    "through the name %s",
    (source) => {
      expect(() => evaluate(source)).toThrow(/unknown (variable|function)/);
    },
  );

  test("a key that JavaScript treats specially is only a key", () => {
    const object = JSON.parse('{"__proto__": {"a": 1}, "constructor": 2}');
    expect(outcome("object.__proto__.a + object.constructor == 3 && !has(object.a)", { object })).toBe(true);
    expect(outcome("has({'__proto__': {'a': 1}}.a)")).toBe(false);
  });
});

test("expressions that read one path in different ways do not take each other's", () => {
  const bindings = { a: { b: { c: 1 } }, x: { b: { c: 2 } } };
  const sources = ["a.b.c", "x.b.c", "has(a.b.c)", "a.?b.c.orValue(0)", "[x].map(a, a.b.c)[0]", "a['b.c']"];
  expect(sources.map((source) => outcome(source, bindings))).toEqual([1, 2, true, 1, 2, "no such key: b.c"]);
});
