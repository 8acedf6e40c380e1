// biome-ignore-all format: tables of samples read better packed

export const NAMES = ["a", "a", "b", "b", "c", "d", "a.b", "__proto__", "constructor", "metadata", "kind"];
export const KEYS = [...NAMES, "", "[0]"];
export const STRINGS = ["", "a", "a", "ab", "abc", "b", "A1", "😀", "😀😀", "5%", "1", "a\nb", "true", "abcdef"];
export const PATTERNS = ["^a", "b$", "^[a-z]*$", "^.$", "(?i)^a\\d", "\\pL", "^\\d+%?$", "^$"];
export const NUMBERS = [
  0, 1, 2, 3, 5, 6, 10, -1, -2, -3, 0.5, 0.3, 0.07, 1.5, 2.5, -2.5, -0.5, 7.5, 1.0000000001, 2 ** 31, 2 ** 53, 1e-7, 1e19, 1e21,
  9007199254740993n, 9223372036854775807n, -9223372036854775808n,
];

export const METADATA = [
  {}, {}, { name: "a" }, { name: "a" }, { name: "A_b" }, { name: "a/b" }, { name: ".." }, { name: 1 }, { name: "" }, null, "a", [],
  { generateName: "a-" }, { generateName: "a/" }, { generateName: ".." }, { namespace: "n" }, { namespace: "N" }, { colour: "red" },
  { labels: { a: "b" } }, { labels: {} }, { labels: null }, { labels: { "a b": "c" } }, { labels: { a: 1 } }, { labels: { a: null } },
  { annotations: { "a/b/c": "" } }, { creationTimestamp: null }, { creationTimestamp: "2024-01-02T03:04:05.5+01:00" },
  { creationTimestamp: "now" }, { generation: -1 }, { generation: 0 }, { generation: 1.5 }, { finalizers: ["a", "a b"] },
  { ownerReferences: [{ name: "a", extra: 1 }] }, { uid: "u", resourceVersion: "1" }, { managedFields: [{ operation: "x" }] },
  { managedFields: [{ manager: "m", operation: "Apply", fieldsType: "FieldsV1", fieldsV1: { "f:a": {} } }] },
];

const UUIDS = [
  "123e4567-e89b-32d3-a456-426614174000", "123E4567-E89B-42D3-A456-426614174000", "123e4567e89b52d3b456426614174000",
  "123e4567-e89b-42d3-c456-426614174000", "{123e4567-e89b-42d3-a456-426614174000}", "123e",
];
const ISBNS = ["0321751043", "0-321-75104-3", "080442957X", "978-0321751041", "9780321751042", "0321751044", ""];
const TIMES = [
  "2024-01-02T03:04:05Z", "2024-01-02t03:04:05.5z", "2024-01-02T03:04:05+99:99", "2024-01-02T03:04:05", "2024-01-02T24:00:00Z",
  "2024-01-02T03:04:60Z", "2024-02-30T00:00:00Z", "2024-01-02 03:04:05Z", "2024-01-02T03:04:05,5Z", "2024-01-02T03:04:05ZT", "",
];
const LABELS = ["web-1", "Web", "a.b", "a_b", "-a", "", "a".repeat(64)];

export const FORMAT_SAMPLES = {
  bsonobjectid: ["507f1f77bcf86cd799439011", "507F1F77BCF86CD799439011", "507f1f77", ""],
  byte: ["aGk=", "aGk", "", "aG\nk=", "-_-_", "+/+/", "a===", "===="],
  cidr: ["10.0.0.0/8", "10.0.0.1/33", "010.0.0.0/8", "10.0.0.0/08", "::/0", "2001:db8::/129", "::ffff:1.2.3.4/100", "10.0.0.0"],
  creditcard: ["4111111111111111", "4111-1111-1111-1111", "4111111111111112", "378282246310005", "1234", ""],
  date: ["2024-02-29", "2023-02-29", "0000-01-01", "2024-1-2", "2024-13-01", "2024-01-02T03:04:05Z", ""],
  "date-time": TIMES,
  datetime: TIMES,
  duration: ["1h30m", "3 days", "0", "1", "-1.5h", ".5s", "1w2d", "P1D", "PT1H", "soon", "1 fortnight", "9999999999h", "1µs", ""],
  email: ["a@example.com", "a@b", "Ann <a@b.c>", '"a b"@c', "a..b@c", "a@", "é@é", "a@b, c@d", "a@[1.2.3.4]", "a@b (c)", ""],
  hexcolor: ["#ff00ff", "f0f", "#ff00f", "#ggg", ""],
  hostname: ["a.example.com", "localhost", "a-b", "ab-c", "-a.com", "a.b", "a.com.", "1.2.3.4", "é.com", "a_b.com", "a.c0m", ""],
  ipv4: ["192.0.2.1", "192.0.2.256", "192.0.02.1", "::ffff:192.0.2.1", "1.2.3", "::1", ""],
  ipv6: ["2001:db8::1", "::", "::ffff:192.0.2.1", "::ffff:192.0.02.1", "fe80::1%eth0", "00001::", "192.0.2.1", ":::", ""],
  isbn: ISBNS,
  isbn10: ISBNS,
  isbn13: ISBNS,
  mac: ["00:00:5e:00:53:01", "00-00-5E-00-53-01", "0000.5e00.5301", "00005e005301", "00:00-5e:00:53:01", "00:00", ""],
  password: ["", "a"],
  rgbcolor: ["rgb(0,0,0)", "rgb( 255 , 1,2 )", "rgb(256,0,0)", "rgb(01,0,0)", "rgb(0,0)", ""],
  ssn: ["111-11-1111", "111 11 1111", "111111111", ""],
  uri: ["https://example.com/a", "/a", "a", "mailto:a@b", "*", "http://a b", "http://[::1]:80", "http://a:b", "/%zz", "//a", "a:", ""],
  uuid: UUIDS,
  uuid3: UUIDS,
  uuid4: UUIDS,
  uuid5: UUIDS,
  "k8s-short-name": LABELS,
  "k8s-long-name": LABELS,
  int32: ["a"],
  int64: ["a"],
  float: ["a"],
  double: ["a"],
  unknown: ["a"],
};

const TEXT = { type: "string" };
const BRANCHES = [[{}], [TEXT], [{ type: "integer" }, TEXT], [{ properties: { z: {} } }], [{ items: {} }], [{ nullable: true }]];

export const ODD_KEYWORDS = {
  type: [undefined, undefined, "", "object", "array", "string", "integer", "null", "text", ["string"]],
  properties: [undefined, {}, { a: TEXT }, { a: {} }, { a: null }, { metadata: TEXT }, { kind: { type: "integer" } },
    { metadata: { type: "object", description: "d" } }, { metadata: { type: "object", properties: { name: TEXT } } },
    { metadata: { type: "object", default: {} } }, { metadata: { type: "object", properties: { labels: TEXT } } },
    { apiVersion: { ...TEXT, default: "a/b/c" } }, { kind: { ...TEXT, default: "" } }],
  additionalProperties: [true, false, {}, TEXT, null, [], "a", { ...TEXT, default: 1 }, { ...TEXT, typo: 1 }],
  items: [undefined, {}, TEXT, [], [TEXT], [{ type: "text" }], true, "a", { ...TEXT, typo: 1 }],
  default: [null, 1, "a", {}, [], { z: 1 }, [{ z: 1 }], { apiVersion: "v1", kind: "K", metadata: { z: 1 } }],
  enum: [[null], [1, 1]],
  example: [1, { a: 1 }],
  externalDocs: [{ url: "u" }, {}],
  description: ["d", ""],
  title: ["t"],
  nullable: [true, false],
  required: [[], ["z"], ["a", "a"], "a"],
  pattern: ["(", "(?=a)", "\\1", "a{1001}", "\\p{Greek}", "(?P<n>a)", "(?<n>a)", "[[:alpha:]]", "\\Z", "\\u0041", ""],
  format: ["", "int32", "date"],
  minimum: ["1", null],
  maxLength: [-1, 1.5],
  uniqueItems: [true, false],
  id: ["i", ""],
  $schema: ["s"],
  $ref: ["#/a"],
  definitions: [{ a: TEXT }, { a: { type: "text" } }],
  dependencies: [{ a: ["b"] }, { a: TEXT }],
  patternProperties: [{ a: TEXT }],
  additionalItems: [true, false, TEXT],
  allOf: [...BRANCHES, [{ anyOf: [{ type: "integer" }, TEXT] }]],
  anyOf: BRANCHES,
  oneOf: BRANCHES,
  not: [{}, TEXT, { default: 1 }, { additionalProperties: false }, { "x-kubernetes-preserve-unknown-fields": false }],
  typo: [1],
  "x-kubernetes-preserve-unknown-fields": [undefined, true, false],
  "x-kubernetes-embedded-resource": [true, false],
  "x-kubernetes-int-or-string": [undefined, true, false],
  "x-kubernetes-list-type": [undefined, "atomic", "set", "map", "bag", ""],
  "x-kubernetes-list-map-keys": [undefined, [], ["a"], ["k", "k"], ["z"]],
  "x-kubernetes-map-type": [undefined, "atomic", "granular", "bag", ""],
};
