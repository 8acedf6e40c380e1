import { describe } from "vitest";
import {
  ANYTHING,
  definitionOf,
  INTEGER,
  keyedBy,
  listOf,
  mapOf,
  OPEN,
  setOf,
  struct,
  TEXT,
} from "../../support/definitions.ts";
import { writesOf } from "../support/writes.ts";

const crd = writesOf(definitionOf(struct({})));
const SENT = "spec.versions[0].schema.openAPIV3Schema";
const REPORTED = "spec.validation.openAPIV3Schema";
const INT_OR_STRING = { "x-kubernetes-int-or-string": true };
const EMBEDDED = { ...OPEN, "x-kubernetes-embedded-resource": true };

const admits = (name, spec) => crd.admits(name, { [SENT]: struct({ spec }) });
const refusesRoot = (name, root, ...faults) =>
  crd.refuses(name, { [SENT]: root }, ...faults.map((end) => REPORTED + end));
const refuses = (name, spec, ...faults) =>
  refusesRoot(name, struct({ spec }), ...faults.map((end) => `.properties[spec]${end}`));

describe("structure", () => {
  admits("any value", ANYTHING);
  admits("an int-or-string that names its types", { ...INT_OR_STRING, anyOf: [INTEGER, TEXT] });
  admits("a branch that closes an object", { ...mapOf(TEXT), not: { additionalProperties: false } });
  refuses("a field without a type", {}, ".type Required");
  refuses("a list without items", { type: "array" }, ".items Required");
  refuses("items that are no schema", listOf("string"), ".items Required");
  refuses("a type in a branch", { ...TEXT, oneOf: [TEXT] }, ".oneOf[0].type Forbidden");
  refuses("a lookahead", { ...TEXT, pattern: "(?=a)" }, ".pattern Invalid");
  refuses(
    "an embedded resource that can hold nothing",
    { type: "object", "x-kubernetes-embedded-resource": true },
    ".properties Required",
  );
  refusesRoot("a root that is a list", listOf(TEXT), ".type Invalid");
  refusesRoot("a root that is a map", mapOf(TEXT), ".additionalProperties Forbidden");
  refusesRoot(
    "a field that only a branch has",
    struct({}, { anyOf: [{ properties: { a: {} } }] }),
    ".properties[a] Required",
  );
  refusesRoot(
    "a constraint on labels",
    struct({ metadata: struct({ labels: mapOf(TEXT) }) }),
    ".properties[metadata] Forbidden",
  );
  crd.refuses(
    "branches at the root beside a status subresource",
    { [`${SENT}.anyOf`]: [{}], "spec.versions[0].subresources.status": {} },
    `${REPORTED} Invalid`,
  );
  for (const keyword of ["allOf", "oneOf", "anyOf", "enum"]) {
    crd.refuses(
      `an empty ${keyword} at the root beside a status subresource`,
      { [`${SENT}.${keyword}`]: [], "spec.versions[0].subresources.status": {} },
      `${REPORTED} Invalid`,
    );
  }
});

describe("keywords", () => {
  refuses("an unknown type", { type: "text" }, ".type NotSupported");
  refuses("a reference", { $ref: "#/a" }, ".$ref Forbidden");
  refuses(
    "definitions",
    { ...TEXT, definitions: { a: { type: "text" } } },
    ".definitions Forbidden",
    ".definitions[a].type NotSupported",
  );
  refuses("a list of item schemas", listOf([TEXT]), ".items Forbidden");
  refuses("uniqueItems", listOf(TEXT, { uniqueItems: true }), ".uniqueItems Forbidden");
  refuses("a map with properties", mapOf(TEXT, { properties: { a: TEXT } }), ".additionalProperties Forbidden");
  refuses("a set of granular objects", setOf(struct({})), ".items.x-kubernetes-map-type Invalid");
  refuses("an optional key", keyedBy(["k"], struct({ k: TEXT })), ".items.properties[k].default Required");
  refuses("an unknown key", keyedBy(["k"], struct({ a: TEXT })), ".x-kubernetes-list-map-keys Invalid");
  crd.refuses("a list for additionalProperties", { [`${SENT}.additionalProperties`]: [] }, "400");
  crd.refuses("a misspelt keyword", { [`${SENT}.propertes`]: {} }, "400");
});

describe("defaults", () => {
  admits("any default for an int-or-string", { ...INT_OR_STRING, default: false });
  admits("a bad default for a map's values", mapOf({ ...TEXT, default: 1 }));
  refuses("a default of the wrong type", { ...TEXT, default: 1 }, ".default TypeInvalid");
  refuses("a default of an unknown type", { type: "text", default: "a" }, ".default TypeInvalid", ".type NotSupported");
  admits("text beside an unknown format in a branch", { ...TEXT, default: "a", anyOf: [{ format: "odd" }] });
  admits("a number that fails an unknown format under not", { ...INTEGER, default: 1, not: { format: "odd" } });
  refuses(
    "a number beside an unknown format in a branch",
    { ...INTEGER, default: 1, allOf: [{ format: "odd" }] },
    ".default Invalid",
    ".default TypeInvalid",
  );
  refuses("a default that would be pruned", struct({}, { default: { z: 1 } }), ".default Invalid");
  refuses("a bad item in a default", listOf({ ...TEXT, maxLength: 0 }, { default: ["a"] }), ".default.[0] TooLong");
  refuses(
    "a default resource without a kind",
    { ...EMBEDDED, default: { apiVersion: "v1" } },
    ".default.kind Required",
  );
  refuses(
    "a default resource with unreadable metadata",
    { ...EMBEDDED, default: { apiVersion: "v1", kind: "Pod", metadata: { labels: [] } } },
    ".default.metadata Invalid",
  );
  refuses(
    "a default name that no resource can have",
    { ...EMBEDDED, properties: { metadata: struct({ name: { ...TEXT, default: "a/b" } }) } },
    ".properties[metadata].properties[name].default Invalid",
  );
  refusesRoot(
    "a default for the kind",
    struct({ kind: { ...TEXT, default: "A" } }),
    ".properties[kind].default Forbidden",
  );
});
