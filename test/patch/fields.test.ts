import { describe, expect, test } from "vitest";
import pack from "../../schemas/1.34.ts";
import { deepFreeze } from "../../src/kube/json.ts";
import { clientSideApply } from "../../src/patch/client-side-apply.ts";
import { serverSideApply } from "../../src/patch/fields/apply.ts";
import { areValidEntries, entriesOf } from "../../src/patch/fields/entries.ts";
import { withEntries } from "../../src/patch/fields/ownership.ts";
import { resetFieldsOf } from "../../src/patch/fields/reset-fields.ts";
import { entriesFromScale, entriesOfScale } from "../../src/patch/fields/scale.ts";
import { keepTimesIfUnchanged } from "../../src/patch/fields/timestamps.ts";
import { recordUpdate } from "../../src/patch/fields/update.ts";
import { LAST_APPLIED } from "../../src/patch/last-applied.ts";
import { mergePatch } from "../../src/patch/merge-patch.ts";
import { gatesOf } from "../../src/release/gates.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { fromOpenApi } from "../../src/schema/from-open-api.ts";
import { mapOf, struct, TEXT } from "../support/definitions.ts";

const kind = createSchemas(pack).find("v1", "Pod");
const [EARLY, LATE] = ["2030-01-01T00:00:00Z", "2030-01-02T00:00:00Z"];
const scopeOf = (subresource?) => ({
  apiVersion: "v1",
  schema: kind.root,
  subresource,
  resetFields: resetFieldsOf(kind, subresource, gatesOf(34, {})),
});
const pod = (spec, more = {}) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec, ...more });

const apply = (live, manager, configuration, { scope = scopeOf(), ...options } = {}) =>
  deepFreeze(serverSideApply(scope, live, configuration, { manager, time: EARLY, ...options }));
function update(live, manager, patch, scope = scopeOf()) {
  const object = mergePatch(live ?? {}, patch);
  return deepFreeze(withEntries(object, recordUpdate(scope, live, object, { manager, time: EARLY })));
}
const owners = (object) => Object.fromEntries(entriesOf(object).map(({ manager, fieldsV1 }) => [manager, fieldsV1]));
const inSpec = (fields) => ({ "f:spec": fields });
const conflictAt = (field, message) =>
  expect.objectContaining({
    status: expect.objectContaining({
      code: 409,
      details: { causes: [{ reason: "FieldManagerConflict", field, message }] },
    }),
  });

describe("an apply", () => {
  const live = apply(
    undefined,
    "one",
    pod({ hostname: "a", containers: [{ name: "c", ports: [{ containerPort: 80 }] }] }),
  );

  test("owns values and items, by keys with their defaults", () => {
    const port = { 'k:{"containerPort":80,"protocol":"TCP"}': { ".": {}, "f:containerPort": {} } };
    const containers = { 'k:{"name":"c"}': { ".": {}, "f:name": {}, "f:ports": port } };
    expect(owners(live)).toEqual({ one: inSpec({ "f:hostname": {}, "f:containers": containers }) });
  });

  test("conflicts over another's value", () => {
    expect(() => apply(live, "two", pod({ hostname: "b" }))).toThrow(
      conflictAt(".spec.hostname", 'conflict with "one"'),
    );
  });

  test("takes a field by force", () => {
    expect(owners(apply(live, "two", pod({ hostname: "b" }), { force: true })).one["f:spec"]).not.toHaveProperty(
      "f:hostname",
    );
  });

  test("removes what it no longer sets, unless another owns it", () => {
    const shared = apply(live, "two", pod({ hostname: "a" }));
    expect(apply(shared, "one", pod({ subdomain: "s" })).spec).toEqual({ hostname: "a", subdomain: "s" });
  });

  test("keeps its time if it changes nothing", () => {
    expect(apply(live, "one", pod(live.spec), { time: LATE })).toEqual(live);
  });

  test("keeps its time if defaults undo it", () => {
    const undone = { ...apply(live, "one", pod({ ...live.spec, hostname: "" }), { time: LATE }), spec: live.spec };
    expect(keepTimesIfUnchanged(live, undone)).toEqual(entriesOf(live));
  });

  test("does not take what an object without entries holds", () => {
    expect(() => apply(pod({ hostname: "a" }), "one", pod({ hostname: "b" }))).toThrow(
      conflictAt(".spec.hostname", 'conflict with "before-first-apply" using v1'),
    );
  });

  test("takes over from client-side apply only as kubectl", () => {
    const byClient = update(undefined, "client", clientSideApply(kind, undefined, pod({ hostname: "a" })));
    expect(apply(byClient, "kubectl", pod({ hostname: "b" })).metadata.annotations[LAST_APPLIED]).toContain('"b"');
    expect(() => apply(byClient, "other", pod({ hostname: "b" }))).toThrow("1 conflict");
  });

  test.each([
    [pod({}, { apiVersion: "v2" }), "apiVersion v1"],
    [pod({}, { metadata: { managedFields: [] } }), "may not set it"],
    [pod({ hostnam: "a" }), "not declared"],
    [pod({ containers: [{ name: "c" }, { name: "c" }] }), "repeats"],
  ])("refuses %j", (configuration, message) => {
    expect(() => apply(live, "one", configuration)).toThrow(message);
  });
});

describe("an update", () => {
  const live = update(undefined, "maker", pod({ hostname: "a", subdomain: "s" }));
  const entry = { manager: "given", operation: "Update", apiVersion: "v1", fieldsType: "FieldsV1" };
  const withGiven = (managedFields, scope?) => owners(update(live, "two", { metadata: { managedFields } }, scope));

  test("takes what it changes, and frees what it removes", () => {
    expect(owners(update(live, "two", { spec: { hostname: "b", subdomain: null } }))).toEqual({
      two: inSpec({ "f:hostname": {} }),
    });
  });

  test.each([
    [undefined, { "f:spec": { "f:nodeName": {} } }],
    ["status", { "f:status": { ".": {}, "f:phase": {} } }],
    ["resize", { "f:spec": { "f:nodeName": {} }, "f:status": { ".": {}, "f:phase": {} } }],
  ])("owns what the subresource %s does not reset", (subresource, fields) => {
    const patch = { spec: { nodeName: "n" }, status: { phase: "Running" } };
    expect(owners(update(live, "two", patch, scopeOf(subresource))).two).toEqual(fields);
  });

  test("clears the entries with an empty one", () => {
    expect(withGiven([{}])).toEqual({});
  });

  test("takes a client's entries, in the server's spelling", () => {
    expect(withGiven([{ ...entry, fieldsV1: { 'k:{"b": 1, "a": 2}': {} } }])).toEqual({
      given: { 'k:{"a":2,"b":1}': {} },
    });
  });

  test.each([
    [{ ...entry, operation: "Other" }],
    [{ ...entry, fieldsV1: { "k:{": {} } }],
    [{ ...entry, fieldsV1: [] }],
  ])("ignores the malformed entry %j", (given) => {
    expect(areValidEntries([given])).toBe(false);
    expect(withGiven([given])).toEqual(owners(live));
  });

  test("ignores a client's entries on a subresource", () => {
    expect(withGiven([{}], scopeOf("status"))).toEqual(owners(live));
  });

  test("joins the oldest of more than ten updaters", () => {
    const updated = [..."abcdefghij"].reduce(
      (object, name) => update(object, name, { metadata: { labels: { [name]: "" } } }),
      live,
    );
    expect(Object.keys(owners(updated))).toEqual(["ancient-changes", ..."cdefghij", "maker"]);
  });

  test("through a Scale takes the replicas", () => {
    const parent = [{ ...entry, operation: "Apply", fieldsV1: inSpec({ "f:size": {}, "f:other": {} }) }];
    const [owner] = entriesOfScale(parent, "spec.size");
    const scale = [{ ...owner, manager: "scaler", operation: "Update", subresource: "scale" }];
    expect(owners(withEntries({}, entriesFromScale(parent, scale, "v1", "spec.size")))).toEqual({
      given: inSpec({ "f:other": {} }),
      scaler: inSpec({ "f:size": {} }),
    });
  });
});

describe("with several versions", () => {
  // The field that v1 calls `old` is `new` in v2.
  const schema = fromOpenApi(
    struct({ apiVersion: TEXT, kind: TEXT, metadata: struct({}), spec: struct({ old: TEXT, new: TEXT, other: TEXT }) }),
  );
  const convert = ({ spec: { old, new: value = old, ...spec } = {}, ...rest }, apiVersion) => ({
    schema,
    object: { ...rest, apiVersion, spec: { ...spec, [apiVersion === "v1" ? "old" : "new"]: value } },
  });
  const applyAs = (apiVersion, live, manager, spec) =>
    apply(
      live && convert(live, apiVersion).object,
      manager,
      { apiVersion, kind: "Widget", spec },
      { scope: { apiVersion, schema, convert } },
    );
  const live = applyAs("v1", undefined, "one", { old: "a" });

  test("a conflict names the field as its owner knows it", () => {
    expect(() => applyAs("v2", live, "two", { new: "b" })).toThrow(conflictAt(".spec.old", 'conflict with "one"'));
  });

  test("an applier's field goes whatever it was called", () => {
    expect(applyAs("v2", live, "one", { other: "b" }).spec).toEqual({ other: "b" });
  });

  test("a field stays while another version's manager owns it", () => {
    expect(applyAs("v1", applyAs("v2", live, "two", { new: "a" }), "one", { other: "b" }).spec).toEqual({
      old: "a",
      other: "b",
    });
  });

  test("the managers of a version that is gone are forgotten", () => {
    const scope = { apiVersion: "v2", schema, convert: () => undefined };
    expect(owners(update(convert(live, "v2").object, "two", {}, scope))).toEqual({});
  });

  test("the owner of a key owns the map once that is atomic", () => {
    const atomic = fromOpenApi(struct({ spec: mapOf(TEXT, { "x-kubernetes-map-type": "atomic" }) }));
    expect(owners(update(live, "two", {}, { apiVersion: "v1", schema: atomic }))).toEqual({ one: { "f:spec": {} } });
  });
});
