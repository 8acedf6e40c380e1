import { type Edit, edited, places } from "./edits.ts";
import type { Seed } from "./seeds.ts";

/** One request: `base` with `edits`, as an update of `old` if there is one. */
export interface Case {
  seed: Seed;
  base: any;
  edits: Edit[];
  old?: any;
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
