import { type Edit, edited, places } from "../edits.ts";
import type { Seed, SubResource } from "../seeds.ts";

/** One request, whose body is `base` with `edits`. */
export interface Case {
  seed: Seed;
  operation: "CREATE" | "UPDATE" | "DELETE";
  subResource?: SubResource;
  base: any;
  edits: Edit[];
  /** The stored object that the request is about. */
  old?: any;
  isStrict: boolean;
}

/** The case as `admit()` takes it. */
export function requestOf({ seed, operation, subResource, base, edits, old, isStrict }: Case) {
  return {
    operation,
    subResource: subResource?.name,
    name: old?.metadata.name,
    namespace: seed.namespace,
    [operation === "DELETE" ? "options" : "object"]: edited(base, edits),
    oldObject: operation === "CREATE" ? undefined : old,
    fieldValidation: isStrict ? "Strict" : "Warn",
    dryRun: true,
  };
}

const NEEDED = /^(|apiVersion|kind|metadata|metadata\.name)$/;

/** The smallest case found that `stillFails`. An update keeps its object whole, as a dropped field is a change. */
export async function shrink(found: Case, stillFails: (smaller: Case) => Promise<boolean>): Promise<Case> {
  let best = found;
  async function attempt(changes: Partial<Case>): Promise<boolean> {
    const isKept = await stillFails({ ...best, ...changes });
    if (isKept) best = { ...best, ...changes };
    return isKept;
  }

  for (const edit of found.edits) await attempt({ edits: best.edits.filter((other) => other !== edit) });
  if (best.old) return best;

  best = { ...best, base: edited(best.base, best.edits), edits: [] };
  for (let index = 0; ; ) {
    const path = [...places(best.base)][index]?.path;
    if (!path) return best;
    if (NEEDED.test(path.join(".")) || !(await attempt({ base: edited(best.base, [{ path }]) }))) index++;
  }
}
