import { compare, includes } from "../../values/compare.ts";
import { descend, toil } from "../../values/meter.ts";
import type { Int } from "../../values/numbers.ts";
import { CelError, isList, type List, typeName, type Value } from "../../values/value.ts";
import { hasNoOrder } from "../kubernetes/lists.ts";
import { forEach, type Library, macros, ORDERED_TYPES } from "../library.ts";

/** CEL's extension for lists, which Kubernetes runs from 1.34, and takes in new expressions from 1.35. */
export function listToolLibrary(): Library {
  return {
    ...macros(1, ["sortBy"]),
    "lists.range(int): list(int)": {
      run: (length: Int) => Array.from({ length: Number(length) }, (_, index) => index),
      cost: (length: Int) => buildCost(Number(length)),
    },
    "(list(A)).slice(int, int): list(A)": {
      run: slice,
      cost: (list: List, start: Int, end: Int) =>
        buildCost(isRange(list, start, end) ? Number(end) - Number(start) : 1),
    },
    "(list(A)).reverse(): list(A)": {
      run: (list: List) => list.toReversed(),
      cost: (list: List) => buildCost(list.length),
    },
    "(list(A)).distinct(): list(A)": { run: distinct, cost: sortCost },
    // A list that turns out to be flat already is taken too.
    "(list(dyn)).flatten(): list(dyn)": {
      run: (list: List) => flatten(list, 1),
      cost: (list: List) => buildCost(list.length),
    },
    "(list(dyn)).flatten(int): list(dyn)": {
      run: flatten,
      cost: (list: List, levels: Int) => buildCost(list.length * Number(levels)),
    },
    ...forEach(ORDERED_TYPES, (type) => ({
      [`(list(${type})).sort(): list(${type})`]: {
        run: (list: List) => sortByKeys(list, list),
        cost: sortCost,
        costIfAmbiguous: () => 1,
      },
    })),
  };
}

function buildCost(size: number): number {
  return 11 + Math.max(Math.floor(size), 0);
}

/** The server reckons that every item meets every other. */
export function sortCost(keys: List): number {
  const type = typeName(keys[0] ?? null);
  return buildCost(keys.length ** 2 * (type === "string" || type === "bytes" ? 2.1 : 2));
}

export function sortByKeys(list: List, keys: List): Value {
  const [first = 0] = keys;
  if (hasNoOrder(first)) return new CelError(`values of type ${typeName(first)} cannot be sorted`);
  if (keys.some((key) => typeName(key) !== typeName(first))) {
    return new CelError("only values of one type can be sorted");
  }
  toil(64 * keys.length);
  const order = (a: number, b: number): number => {
    const result = compare(keys[a] as Value, keys[b] as Value, "sort");
    return typeof result === "number" ? result : 0;
  };
  return [...keys.keys()].sort(order).map((index) => list[index] as Value);
}

function isRange(list: List, start: Int, end: Int): boolean {
  return start >= 0 && start <= end && end <= list.length;
}

function slice(list: List, start: Int, end: Int): Value {
  if (isRange(list, start, end)) return list.slice(Number(start), Number(end));
  return new CelError(`cannot slice from ${start} to ${end} in a list of ${list.length}`);
}

function distinct(list: List): List {
  const kept: Value[] = [];
  for (const item of list) if (!includes(kept, item)) kept.push(item);
  return kept;
}

function flatten(list: List, levels: Int): Value {
  if (levels < 0) return new CelError("flatten() takes a depth of 0 or more");
  const flat: Value[] = [];
  const append = (items: List, depth: number): void => {
    descend(depth, 4 * items.length);
    for (const item of items) {
      if (isList(item) && depth < levels) append(item, depth + 1);
      else flat.push(item);
    }
  };
  append(list, 0);
  return flat;
}
