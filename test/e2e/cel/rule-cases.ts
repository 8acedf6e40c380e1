const string = { type: "string", maxLength: 40 };
const integer = { type: "integer" };
const object = (properties: object, more = {}) => ({ type: "object", properties, ...more });
const list = (items: object, more = {}) => ({ type: "array", maxItems: 5, items, ...more });
const map = (additionalProperties: object) => ({ type: "object", maxProperties: 5, additionalProperties });
const keyed = list(object({ name: string, n: integer }, { required: ["name"] }), {
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["name"],
});
const set = (items: object) => list(items, { "x-kubernetes-list-type": "set" });
const open = { "x-kubernetes-preserve-unknown-fields": true };

/** Each field's schema, its old value and its new one. */
export const FIELDS: Record<string, [schema: object, old: unknown, value: unknown]> = {
  int: [integer, 1, 2],
  number: [{ type: "number" }, 1.5, 2],
  text: [string, "a", "a"],
  port: [{ "x-kubernetes-int-or-string": true }, "http", 80],
  bytes: [{ ...string, format: "byte" }, "YQ==", "YWI="],
  date: [{ ...string, format: "date" }, "2024-01-01", "2024-02-29"],
  time: [{ ...string, format: "date-time" }, "2024-01-01T00:00:00Z", "2024-01-01T01:00:00.5+01:00"],
  span: [{ ...string, format: "duration" }, "1h", "2d"],
  nothing: [{ ...string, nullable: true }, "a", null],
  absent: [string, undefined, undefined],
  list: [list(integer), [1, 2], [2, 1]],
  holes: [list({ ...integer, nullable: true }), [], [1, null]],
  numbers: [list({ type: "number" }), [1], [1, 2.5]],
  set: [set(string), ["a", "b"], ["b", "a"]],
  ints: [set(integer), [1, 2], [2, 3]],
  keyed: [keyed, [{ name: "a", n: 1 }, { name: "b" }], [{ name: "b" }, { name: "a", n: 1 }]],
  map: [map({ ...integer, nullable: true }), { a: 1 }, { a: 1, "b-c": 2, z: null }],
  objects: [map(object({ n: integer })), { a: { n: 1 } }, { a: { n: 1 } }],
  names: [
    object(
      Object.fromEntries(
        ["a-b", "a.b", "a/b", "a__b", "if", "namespace", "in", "1st", "a b"].map((name) => [name, integer]),
      ),
    ),
    { "a-b": 1, "1st": 1 },
    { "a-b": 1, "a.b": 2, "a/b": 3, a__b: 4, if: 5, namespace: 6, in: 7, "1st": 8 },
  ],
  dashed: [object({ "a-b": integer, if: integer }), { "a-b": 1, if: 1 }, { "a-b": 2, if: 2 }],
  open: [object({ known: integer }, open), { known: 1, other: 1 }, { known: 1, other: 2 }],
  any: [open, 1, { a: 1 }],
  anyList: [list(open), [1], [1]],
  empty: [{ type: "object" }, {}, {}],
  embedded: [
    { type: "object", "x-kubernetes-embedded-resource": true, ...open },
    undefined,
    { apiVersion: "v1", kind: "Pod", metadata: { name: "p", labels: { a: "b" } } },
  ],
};

/** Rules for `spec`, which has the fields above. */
export const RULES = `
self.int == 2; self.int == 2.0; self.int < 2.5; self.number == 2.0; self.number == 2; self.number / 4.0 == 0.5
type(self.number) == double; self.int > oldSelf.int; self == oldSelf; self.text == oldSelf.text; self.missing == 1
self.int; self.port; dyn(true); self.port == 80; self.port == 'http'; self.port > 1; oldSelf.port > 1; type(self.port) == int
self.bytes == b'ab'; self.bytes == 'ab'; size(self.bytes) == 2; self.date.getDate() == 29; self.date == '2024-02-29'
self.time - oldSelf.time == duration('500ms'); self.time.getHours() == 0; string(self.time).endsWith('Z'); self.span == duration('48h')
has(self.nothing); self.nothing == null; self.nothing == ''; self.?nothing.hasValue(); dyn(self.nothing) == null
has(self.absent); self.absent == ''; self.?absent.orValue('x') == 'x'; self.absent == '' || true
self.list == oldSelf.list; self.list + oldSelf.list == [2, 1, 1, 2]; self.list[2] == 1; self.list.isSorted(); 1 in self.list
self.list.sum() == 3; self.list.all(i, v, v > i); self.list.map(x, x * 2) == [4, 2]; self.list[?5].hasValue()
self.holes[1] == 1; self.holes.all(x, x > 0); self.holes.exists(x, type(x) == null_type); size(self.holes) == 2
self.numbers.sum() == 3.5; 1.0 in self.numbers; self.numbers == [1.0, 2.5]
self.set == oldSelf.set; self.set == ['a', 'b']; ['a', 'b'] == self.set; self.set == ['a', 'a']; self.set != oldSelf.set
size(self.set + oldSelf.set) == 2; size(['a'] + self.set) == 3; (self.set + ['c'])[2] == 'c'; self.set.join() == 'ba'
self.ints == [3, 2]; self.ints + oldSelf.ints == [1, 2, 3]; sets.intersects(self.ints, oldSelf.ints)
self.keyed == oldSelf.keyed; size(self.keyed + oldSelf.keyed) == 2; self.keyed[0] == oldSelf.keyed[1]; self.keyed[0].n == 1
self.keyed.all(a, a in oldSelf.keyed); self.keyed.filter(a, true) == oldSelf.keyed; self.keyed.exists_one(a, has(a.n))
self.map.a == 1; self.map['b-c'] == 2; self.map.b__dash__c == 2; 'z' in self.map; has(self.map.z); size(self.map) == 3
self.map.z == 1; self.map.all(k, size(k) > 0); self.map.exists(k, v, v == 2); oldSelf.map == {'a': 1}; {'a': 1} == oldSelf.map
self.map[?'q'].hasValue(); self.map[1] == 1; self.objects == oldSelf.objects; self.objects.a.n == 1; self.objects.a == self.keyed[0]
self.names.a__dash__b == 1; self.names.a__dot__b == 2; self.names.a__slash__b == 3; self.names.a__underscores__b == 4
self.names.a__b == 4; self.names.__if__ == 5; self.names.if == 5; self.names.namespace == 6; self.names.__namespace__ == 6
self.names.__in__ == 7; self.names['a-b'] == 1; size(self.names) == 8; 'if' in self.names; self.names.all(k, true)
has(self.names.namespace); has(oldSelf.names.namespace); self.names.?namespace.hasValue(); self.names == oldSelf.names
dyn(self.names)['a-b'] == 1; dyn(self.names).a__dash__b == 1; size(dyn(self.names)) == 8; dyn(self.names).exists(k, k == '__if__')
self.dashed == oldSelf.dashed; self.dashed != oldSelf.dashed; self.dashed == self.dashed
self.open.known == 1; self.open.other == 2; self.open == oldSelf.open; dyn(self.open).other == 2; has(dyn(self.open).other)
has(self.any); self.any.a == 1; size(self.anyList) == 1; has(self.empty); self.empty == oldSelf.empty; self.empty == {}
self.embedded.kind == 'Pod'; self.embedded.metadata.name == 'p'; has(self.embedded.metadata.generateName)
has(self.embedded.metadata.labels); has(self.embedded.spec); type(self) == map; type(self.map) == map
[self.int, self.number].size() == 2; [self.port, 1].size() == 2; self.open == null; self.int == null; optional.of(self.open).hasValue()
object.spec.int == 2; authorizer.path('/').check('get').allowed(); oldSelf.hasValue(); self.text.matches('(')
isURL(self.text) || isIP(self.text) || isQuantity(self.text) || isSemver(self.text); format.dns1123Label().validate(self.text).hasValue()
'%s'.format([self.list]) == '[2, 1]'; '%s'.format([self.open]) == ''; '%s'.format([oldSelf.map]) == '{"a":1}'
`
  .trim()
  .split(/; |\n/)
  .map((rule): object => ({ rule }))
  .concat(
    ...[
      ".int",
      ".map.a",
      ".map['b-c']",
      ".names['a.b']",
      ".names.a-b",
      "['int']",
      ".list[0]",
      ".missing",
      "int",
      ".open.other",
      " ",
    ].map((fieldPath) => ({ rule: "false", fieldPath })),
    ...["FieldValueRequired", "FieldValueForbidden", "FieldValueDuplicate", "FieldValueTooLong", ""].map((reason) => ({
      rule: "false",
      reason,
    })),
    ...["'is ' + self.text", "self.absent", "''", "'a\\nb'", "self.int", "dyn('a')", "oldSelf.text", " ", "'a' +"].map(
      (messageExpression) => ({ rule: "false", messageExpression }),
    ),
    ...[
      "oldSelf.hasValue()",
      "oldSelf.?int.orValue(0) == 1",
      "oldSelf.value().int == 1",
      "self == oldSelf",
      "true",
    ].map((rule) => ({ rule, optionalOldSelf: true })),
    { rule: "false", optionalOldSelf: false },
    { rule: "false", message: " padded " },
    { rule: "false", message: "two\nlines" },
    { rule: "false ||\nfalse", message: "" },
    { rule: " " },
  );
