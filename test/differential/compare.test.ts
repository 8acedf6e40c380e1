import { expect, test } from "vitest";
import { compare } from "./compare.ts";

const sent = { metadata: { name: "web" } };
const admitted = (fields = {}) => ({ allowed: true, object: { ...sent, ...fields } });
const refused = (code: number, ...fields: string[]) => ({
  allowed: false,
  status: { code, message: fields.join(), details: { causes: fields.map((field) => ({ field, reason: "Invalid" })) } },
});
const withUid = (uid: string) => admitted({ metadata: { name: "web", uid }, spec: { owner: uid } });

test.each([
  { name: "a wrong denial", server: admitted(), postern: refused(422, "a[0]"), want: "wrongly denied: a[] Invalid" },
  { name: "a wrong admission", server: refused(422, "a"), postern: admitted(), want: "wrongly admitted: a Invalid" },
  { name: "another code", server: refused(400), postern: refused(422, "a"), want: "code: 400, not 422" },
  {
    name: "a missing cause",
    server: refused(422, "a", "b"),
    postern: refused(422, "a"),
    want: "causes: lacks b Invalid",
  },
  {
    name: "an extra cause",
    server: refused(422, "a"),
    postern: refused(422, "a", "b"),
    want: "causes: adds b Invalid",
  },
  {
    name: "a missing default",
    server: admitted({ spec: { a: 1 } }),
    postern: admitted({ spec: {} }),
    want: "object: spec.a",
  },
  { name: "nothing in the order of causes", server: refused(422, "a", "b"), postern: refused(422, "b", "a") },
  { name: "nothing in an assigned uid", server: withUid("0001"), postern: withUid("0002") },
])("sees $name", ({ server, postern, want }) => {
  expect(compare(sent, server, postern)?.signature).toBe(want);
});
