import { includes } from "../../values/compare.ts";
import { toil } from "../../values/meter.ts";
import type { List } from "../../values/value.ts";
import type { Library } from "../library.ts";

export function setLibrary(): Library {
  const cost = (a: List, b: List): number => 1 + a.length * b.length;
  return {
    "sets.contains(list(A), list(A)): bool": { run: contains, cost },
    "sets.intersects(list(A), list(A)): bool": { run: intersects, cost },
    "sets.equivalent(list(A), list(A)): bool": {
      run: (a: List, b: List) => contains(a, b) && contains(b, a),
      cost: (a: List, b: List) => 1 + 2 * a.length * b.length,
    },
  };
}

function contains(whole: List, part: List): boolean {
  return part.every((item) => includes(whole, item));
}

function intersects(a: List, b: List): boolean {
  toil(a.length);
  return a.some((item) => includes(b, item));
}
