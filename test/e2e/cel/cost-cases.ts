import { Grammar } from "../../cel/grammar.ts";
import type { Ruled } from "./estimate-probe.ts";
import { TOO_NEW } from "./probe.ts";

const text = { type: "string", maxLength: 100 };
const list = (items: object, maxItems?: number) => ({ type: "array", items, maxItems });
const item = {
  type: "object",
  required: ["name"],
  properties: { name: text, namespace: text, n: { type: "integer" } },
};

const SCHEMA = {
  type: "object",
  properties: {
    bool: { type: "boolean" },
    int: { type: "integer" },
    double: { type: "number" },
    string: text,
    long: { type: "string" },
    choice: { type: "string", enum: ["a", "a rather long choice"] },
    bytes: { ...text, format: "byte" },
    time: { type: "string", format: "date-time" },
    port: { "x-kubernetes-int-or-string": true, maxLength: 30 },
    texts: list(text, 7),
    items: list(item, 5),
    endless: list(item),
    ints: list({ type: "integer" }),
    map: { type: "object", maxProperties: 9, additionalProperties: text },
    labels: { type: "object", additionalProperties: text },
  },
};

const RULES = `
self.long.contains('abc'); self.choice == self.string; self.bytes == self.bytes; self.time == self.time; self.port == self.port
isURL(self.string); url(self.string) == url(self.string); url(self.string).getHost().contains('a'); isIP(self.string); isCIDR(self.string)
ip(self.string).family() == 4; ip.isCanonical(self.string); cidr(self.string).containsIP(self.string); cidr('::/0').ip() == ip('::')
isQuantity(self.string); quantity(self.string).isInteger(); isSemver(self.string); semver(self.string).major() == 1
format.uri().validate(self.string).hasValue(); self.string.charAt(0) == self.string; self.string.indexOf('a') > 0
self.texts.join('-') == self.long; dyn(self.texts).join('-') == self.long; self.texts.isSorted(); self.texts.min() == 'a'; self.ints.sum() > 0; self.texts.indexOf('a') > 0
self.string.split('/').all(x, x.matches('^[a-z]+$')); self.string.split('/')[0].contains('a'); self.string.split('/', 2).join() == 'a'
self.string.replace('a', 'bcd') == self.long; self.string.replace(self.choice, 'b') == self.long; self.string in self.texts
self.items.all(a, self.items.exists_one(b, a.name == b.name)); self.items.all(a, a.namespace == a.name); self.items.all(a, a.__namespace__ == a.name)
self.endless.all(a, a.n > 0); self.ints.all(a, self.ints.all(b, a != b)); self.items.map(a, a.name).all(x, x == self.long)
self.items.filter(a, a.n > 0).all(x, x.name.contains('a')); self.items.map(a, a.name)[0] == self.long; self.items[0].name == self.long
self.map.all(k, k.matches('^a+$')); self.map.all(k, self.map[k].matches('^a+$')); self.map.all(k, v, v.contains(k)); self.map.a == self.long
self.labels.all(k, size(k) < 9); self.texts.all(i, v, v == self.long && i == 1); self.map.transformMap(k, v, v).size() > 0
self.?string.orValue('') == 'a'; self.?string.orValue('').contains('a'); self.?string.optMap(s, s == 'a').orValue(true); self.map[?'a'].hasValue()
self.?items.orValue([]).all(a, a.n > 0); (self.bool ? self.texts : []).all(x, x == self.long); (self.texts + self.texts).exists(x, x == 'a')
'a' + string(self.int) == self.long; ('a' + self.string).contains('b'); sets.contains(self.texts, self.texts); type(self.port) == string
`
  .trim()
  .split(/; |\n/);

/** Rules whose worst case depends on the schema, and `count` more from the grammar. */
export function costCases(seed: number, count: number): Ruled[] {
  const grammar = new Grammar(seed);
  const generated = Array.from(
    { length: count },
    () => `[${grammar.expression(2).replaceAll("object.spec", "self")}].size() > 0`,
  );
  return [...RULES, ...generated.filter((rule) => !TOO_NEW.test(rule))].map((rule) => [SCHEMA, rule]);
}

const ruled = (schema: object, rule: string, more = {}) => ({
  ...schema,
  "x-kubernetes-validations": [{ rule, ...more }],
});
const costing = (maxItems: number) => ruled(list({ type: "integer" }, maxItems), "self.all(x, x > 0)");

/** The properties of CRDs near the limits on one rule, on one message, and on all together. */
export const COSTLY_SCHEMAS = [
  { fits: list(ruled(item, "self.n > 0")), exceeds: list(ruled(item, "self.name.matches('^[a-z]+$')")) },
  { a: { type: "object", additionalProperties: list(ruled(text, "self.contains('a')"), 3) } },
  {
    a: ruled(item, "true", { messageExpression: "'is ' + string(self.n)" }),
    b: ruled(item, "true", { messageExpression: "'is ' + self.name" }),
  },
  Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`f${index}`, costing(1_900_000 + index)])),
];
