// Values under the schema of one field. test/e2e/custom-resources.test.ts sends the same ones to a real API server.
import { ANYTHING, INTEGER, keyedBy, listOf, mapOf, OPEN, setOf, struct, TEXT } from "../../support/definitions.ts";

export interface Case {
  name: string;
  schema: object;
  value: unknown;
  /** Set for an update: what was stored before the schema was. */
  old?: unknown;
  /** What the field holds once admitted. */
  becomes?: unknown;
  /** Each is a path below the field and a reason without its `FieldValue`, or a status code. */
  faults?: string[];
}

export const CASES: Case[] = [];

function under(name: string, schema: object, before: Pick<Case, "old"> = {}) {
  const rows = {
    admits: (...values) => add(values.map((value) => ({ value, becomes: value }))),
    turns: (value, becomes) => add([{ value, becomes }]),
    refuses: (value, ...faults: string[]) => add([{ value, faults }]),
    from: (old) => under(name, schema, { old }),
  };
  function add(parts) {
    CASES.push(...parts.map((part) => ({ name, schema, ...before, ...part })));
    return rows;
  }
  return rows;
}

const NUMBER = { type: "number" };
const SMALL = { ...INTEGER, maximum: 5 };
const EMBEDDED = { ...OPEN, "x-kubernetes-embedded-resource": true };
const POD = { apiVersion: "v1", kind: "Pod" };
const proto = (value) => ({ ["__proto__"]: value });

under("string", TEXT).admits("").refuses(1, "TypeInvalid").refuses(["a"], "TypeInvalid").turns(null, undefined);
under("integer", INTEGER)
  .admits(9223372036854775807n, -1)
  .refuses(1.5, "TypeInvalid")
  .refuses("1", "TypeInvalid")
  .refuses(1e19, "TypeInvalid");
under("int32", { ...INTEGER, format: "int32" }).admits(2 ** 31);
under("int-or-string", { "x-kubernetes-int-or-string": true }).admits(1, "5%").refuses(true, "TypeInvalid");
under("list", listOf(TEXT)).refuses(["a", null], "[1] TypeInvalid").refuses({}, "TypeInvalid");

under("bounds", { ...NUMBER, minimum: 0, maximum: 1, exclusiveMaximum: true })
  .admits(0, 0.5)
  .refuses(1, "Invalid")
  .refuses(-0.5, "Invalid");
under("a bound with a fraction", { ...NUMBER, minimum: 1.5 })
  .admits(1)
  .refuses(1.25, "Invalid");
under("a bound that a double rounds", { ...INTEGER, maximum: 9007199254740993n }).refuses(9007199254740993n, "Invalid");
under("multipleOf", { ...INTEGER, multipleOf: 5 })
  .admits(-10)
  .refuses(7, "Invalid");
under("a fractional multipleOf", { ...NUMBER, multipleOf: 0.1 })
  .admits(0.3)
  .refuses(0.35, "Invalid")
  .refuses(1, "Invalid");
under("length", { ...TEXT, minLength: 2, maxLength: 2 })
  .admits("😀😀")
  .refuses("😀", "Invalid")
  .refuses("abc", "TooLong");
under("pattern", { ...TEXT, pattern: "(?i)b\\pL" })
  .admits("aBé1")
  .refuses("b1", "Invalid");
under("length and pattern", { ...TEXT, maxLength: 1, pattern: "a" }).refuses("bb", "TooLong");
under("enum", { ...TEXT, enum: ["A"] })
  .admits("A")
  .refuses("a", "NotSupported");
under("a nullable enum", { ...TEXT, nullable: true, enum: ["A", null] }).refuses(null, "NotSupported");
under("item count", listOf(TEXT, { minItems: 1, maxItems: 1 }))
  .refuses([], "Invalid")
  .refuses(["a", "b"], "TooMany");
under("property count", mapOf(TEXT, { maxProperties: 1 }))
  .admits({ a: "" })
  .refuses({ a: "", b: "" }, "TooMany");
under("required", struct({ a: TEXT }, { required: ["a"] }))
  .admits({ a: "" })
  .refuses({ a: null }, ".a Required");
under("odd keys", mapOf(SMALL))
  .admits(proto(1), { constructor: 1 })
  .refuses({ "": 6, "[0]": 6, ...proto(6) }, ". Invalid", ".[0] Invalid", ".__proto__ Invalid");
under("an inherited name", struct({ toString: TEXT }, { required: ["toString"] })).refuses({}, ".toString Required");
under("a closed map", mapOf(false)).admits({}).refuses({ a: 1 }, "Invalid");

under("oneOf", struct({ a: TEXT, b: TEXT }, { oneOf: [{ required: ["a"] }, { required: ["b"] }] }))
  .admits({ b: "" })
  .refuses({}, ".a Required")
  .refuses({ a: "", b: "" }, "422");
under("anyOf", { ...INTEGER, anyOf: [{ maximum: 1 }, { minimum: 9 }] })
  .admits(9)
  .refuses(5, "Invalid");
under("allOf", { ...TEXT, allOf: [{ pattern: "a" }, { maxLength: 1 }] })
  .admits("a")
  .refuses("bb", "Invalid", "TooLong");
under("not", { ...TEXT, not: { enum: ["root"] } })
  .admits("user")
  .refuses("root", "422");

under("a set", setOf(TEXT)).admits(["a", "b"]).refuses(["a", "b", "a", "a"], "[2] Duplicate");
under("a set of objects", setOf(mapOf(INTEGER, { "x-kubernetes-map-type": "atomic" }))).refuses(
  [
    { a: 1, b: 2 },
    { b: 2, a: 1 },
  ],
  "[1] Duplicate",
);
under("a map list", keyedBy(["n", "p"], struct({ n: INTEGER, p: { ...TEXT, default: "TCP" } }, { required: ["n"] })))
  .admits([
    { n: 1, p: "TCP" },
    { n: 1, p: "UDP" },
  ])
  .refuses([{ n: 1, p: "TCP" }, { n: 1 }], "[1] Duplicate");
under("a set in a map", mapOf(setOf(TEXT))).refuses({ a: ["x", "x"] }, "[a][1] Duplicate");

under("defaults", struct({ a: { ...TEXT, default: "d" }, b: { ...TEXT, default: "d", nullable: true } }))
  .turns({}, { a: "d", b: "d" })
  .turns({ a: null, b: null }, { a: "d", b: null })
  .admits({ a: "", b: "" });
under("a default in a default", struct({ a: struct({ b: { ...INTEGER, default: 1 } }, { default: {} }) })).turns(
  {},
  { a: { b: 1 } },
);
under("a default for items", listOf({ ...TEXT, default: "d" })).turns([null], ["d"]);
under("a default for values", mapOf({ ...TEXT, default: "d" })).turns({ a: null }, { a: "d" });

under("pruning", struct({ a: listOf(struct({})) })).turns({ z: 1, a: [{ z: 1 }], ...proto({}) }, { a: [{}] });
under("additionalProperties: true", mapOf(true)).turns({ a: 1, b: { c: 1 } }, { a: 1, b: {} });
under("preserved fields", struct({ known: struct({}) }, ANYTHING)).turns(
  { free: { a: null }, known: { z: 1 } },
  { free: { a: null }, known: {} },
);
under("any value", ANYTHING).admits(1, [{ a: 9007199254740993n }], proto({ a: 1 }));

under("an embedded resource", EMBEDDED)
  .admits({ ...POD, spec: { a: 1 } }, { ...POD, metadata: { name: "A_b" } })
  .turns({ ...POD, metadata: { colour: "red", labels: {}, creationTimestamp: null } }, { ...POD, metadata: {} })
  .refuses({}, ".apiVersion Required", ".kind Required")
  .refuses({ apiVersion: "a/b/c", kind: "a b" }, ".apiVersion Invalid", ".kind Invalid")
  .refuses({ ...POD, metadata: { name: "a/b" } }, ".metadata.name Invalid")
  .refuses({ ...POD, metadata: { managedFields: [{}] } }, ".metadata.managedFields[0].operation Invalid")
  .refuses({ ...POD, metadata: { labels: { a: 1 } } }, "400")
  .refuses({ ...POD, kind: 1 }, "400");
under("defaults in embedded metadata", {
  ...EMBEDDED,
  properties: {
    metadata: struct({ name: { ...TEXT, default: "n" }, labels: mapOf(TEXT, { default: {} }) }, { default: {} }),
  },
}).turns(POD, { ...POD, metadata: { name: "n" } });

for (const [format, good, bad] of [
  ["bsonobjectid", "507f1f77bcf86cd799439011", "507f1f77"],
  ["byte", "aGk=", ""],
  ["cidr", "010.0.0.0/8", "10.0.0.0/33"],
  ["creditcard", "4111-1111-1111-1111", "4111111111111112"],
  ["date", "2024-02-29", "2023-02-29"],
  ["date-time", "2024-01-02t03:04:05.5+99:99", "2024-01-02T03:04:05"],
  ["duration", "3 days", "1 fortnight"],
  ["duration", "-1.5h", "1"],
  ["email", "Ann <a@b>", "a..b@c"],
  ["hexcolor", "f0f", "#ff00f"],
  ["hostname", "é.example.com", "a_b.example.com"],
  ["ipv4", "::ffff:192.0.2.1", "192.0.2.256"],
  ["ipv6", "2001:db8::1", "fe80::1%eth0"],
  ["isbn10", "080442957X", "0321751044"],
  ["isbn13", "978-0321751041", "9780321751042"],
  ["mac", "0000.5e00.5301", "00:00-5e:00:53:01"],
  ["rgbcolor", "rgb( 255 , 1,2 )", "rgb(256,0,0)"],
  ["ssn", "111 11 1111", "111111111"],
  ["uri", "/a", "a"],
  ["uuid", "123E4567E89B12D3A456426614174000", "123e"],
  ["uuid4", "123e4567-e89b-42d3-a456-426614174000", "123e4567-e89b-42d3-c456-426614174000"],
]) {
  under(format, { ...TEXT, format })
    .admits(good)
    .refuses(bad, "TypeInvalid");
}
under("an unknown format", { ...TEXT, format: "constructor" }).admits("a");

under("a stricter bound", SMALL).from(9).admits(9, 5).refuses(8, "Invalid");
under("a sibling", struct({ a: SMALL, b: INTEGER }))
  .from({ a: 9 })
  .admits({ a: 9, b: 1 });
under("newly required", struct({ a: TEXT, b: INTEGER }, { required: ["a"] }))
  .from({ b: 1 })
  .admits({ b: 1 })
  .refuses({ b: 2 }, ".a Required");
under("an atomic list", listOf(SMALL)).from([9]).admits([9]).refuses([9, 1], "[0] Invalid");
under("a map's values", mapOf(SMALL)).from({ a: 9 }).admits({ a: 9, b: 1 }).refuses({ b: 9 }, ".b Invalid");
const keyed = under("a map list's items", keyedBy(["k"], struct({ k: TEXT, n: SMALL }, { required: ["k"] })));
keyed
  .from([{ k: "a", n: 9 }])
  .admits([{ k: "b" }, { k: "a", n: 9 }])
  .refuses([{ k: "b", n: 9 }], "[0].n Invalid");
keyed.from([{ n: 1 }]).refuses([{ n: 1 }], "[0].k Required");
under("newly a set", setOf(TEXT)).from(["a", "a"]).admits(["b", "b"]);
under("undescribed fields", { ...OPEN, maxProperties: 0 })
  .from({ a: 1 })
  .refuses({ a: 1 }, "TooMany");
under("a newly closed map", mapOf(false)).from({ a: 1 }).refuses({ a: 1 }, "Invalid");
