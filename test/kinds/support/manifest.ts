import { writesOf } from "./writes.ts";

/** Rows for a kind, given as `apiVersion/Kind`, whose manifest has these fields and the name "web". */
export function writesOfKind(key: string, fields: object = {}) {
  const slash = key.lastIndexOf("/");
  return writesOf({
    apiVersion: key.slice(0, slash),
    kind: key.slice(slash + 1),
    metadata: { name: "web" },
    ...fields,
  });
}
