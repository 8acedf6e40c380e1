import { expect, test } from "vitest";
import { Storage } from "../../src/api/storage/storage.ts";

function widget(name, parts = {}, fieldsV1: object = { "f:spec": {} }): any {
  const metadata = { name, managedFields: [{ manager: name, fieldsV1 }] };
  return { apiVersion: "example.com/v1", kind: "Widget", metadata, spec: { sizes: [1, 2] }, ...parts };
}

test("an update holds what it leaves alone in common with the version before", () => {
  const storage = new Storage();
  const before = storage.put("widgets", widget("a", { status: { ready: false } }));
  storage.put("widgets", widget("other", { spec: {} }));

  const after = storage.put("widgets", widget("a", { status: { ready: true } }));

  expect(after.spec).toBe(before.spec);
  expect([before.status, after.status]).toEqual([{ ready: false }, { ready: true }]);
});

test("replicas hold their spec and their owned fields in common, and keep what differs", () => {
  const storage = new Storage();
  const given = [widget("a"), widget("b"), widget("c", { spec: { sizes: [2, 1] } }, { "f:status": {} })];

  const [first, second, third] = given.map((each) => storage.put("widgets", structuredClone(each)));

  expect(second.spec).toBe(first.spec);
  expect(second.metadata.managedFields[0].fieldsV1).toBe(first.metadata.managedFields[0].fieldsV1);
  expect(second).toMatchObject(given[1]);
  expect([third.spec, third.metadata.managedFields]).toEqual([given[2].spec, given[2].metadata.managedFields]);
});

test("an object keeps the order of its own keys", () => {
  const storage = new Storage();
  storage.put("widgets", widget("a", { spec: { b: 1, a: 2 } }));

  expect(Object.keys(storage.put("widgets", widget("b", { spec: { a: 2, b: 1 } })).spec)).toEqual(["a", "b"]);
});
