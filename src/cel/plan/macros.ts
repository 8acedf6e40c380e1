import { sortByKeys, sortCost } from "../libraries/extensions/list-tools.ts";
import type { Activation, Closure } from "../program.ts";
import type { Macro } from "../syntax/tree.ts";
import { type AnyMap, isMap, KeyedMap, mapGet, mapKeys } from "../values/maps.ts";
import { charge, meter, toil } from "../values/meter.ts";
import { canonical } from "../values/numbers.ts";
import { NONE, Optional } from "../values/optional.ts";
import { CelError, isList, type List, noOverload, shown, type Value } from "../values/value.ts";
import type { Planner, Slot } from "./closure.ts";
import { LIST_COST } from "./literals.ts";

// The costs here are those of the loops that the server expands each macro to.

/** Goes through a list's items, or through the keys of `map`. */
type Loop = (activation: Activation, items: List, map: AnyMap | undefined) => Value;

interface Parts {
  readonly name: string;
  readonly first: Slot;
  readonly second: Slot | undefined;
  readonly filter: Closure | undefined;
  readonly body: Closure;
  readonly bodyType: string | undefined;
}

export function planMacro(node: Macro, planner: Planner): Closure {
  const { name } = node;
  const range = planner.plan(node.range);
  return planner.binding(node.variables, (slots) => {
    const [first, second] = slots as [Slot, Slot?];
    const filter = node.filter && planner.plan(node.filter);
    const body = planner.plan(node.body);
    if (name === "cel.bind") return bindName(range, first, body);
    if (name === "optMap" || name === "optFlatMap") return mapOptional(name, range, first, body);

    const loop = LOOPS[name]({ name, first, second, filter, body, bodyType: node.body.type?.name });
    return overRange(name, range, loop, first, second);
  });
}

function overRange(name: string, range: Closure, loop: Loop, first: Slot, second: Slot | undefined): Closure {
  return (activation) => {
    const value = range(activation);
    meter.cost++;
    let result: Value;
    if (isList(value)) result = loop(activation, value, undefined);
    else result = isMap(value) ? loop(activation, mapKeys(value), value) : noOverload(name, value);
    // A slot must not keep a request alive.
    first.value = null;
    if (second) second.value = null;
    return result;
  };
}

const LOOPS = {
  all: quantify,
  exists: quantify,
  existsOne: countToOne,
  filter: keep,
  map: collect,
  transformMap: collectValues,
  transformMapEntry: collectEntries,
  sortBy,
};

/** Sets the macro's variables for the item at `index`. */
function bind(first: Slot, second: Slot | undefined, items: List, index: number, map: AnyMap | undefined): void {
  const item = items[index] as Value;
  first.value = second && !map ? index : item;
  if (second) second.value = map ? (mapGet(map, item) ?? null) : item;
}

/** Like `&&` and `||`: one item that decides the result wins over any error. */
function quantify({ name, first, second, body }: Parts): Loop {
  const decisive = name === "exists";
  const testCost = decisive ? 3 : 2;
  return (activation, items, map) => {
    let result: Value = !decisive;
    for (let index = 0; index < items.length; index++) {
      charge(testCost);
      if (result === decisive) break;
      meter.cost++;
      bind(first, second, items, index, map);
      const value = body(activation);
      if (value === decisive) result = value;
      else if (value !== !decisive && result === !decisive) result = noOverload(name, value);
    }
    return result;
  };
}

/** Calls `take` for each item that passes the filter, and stops at the first error. */
function each(
  { name, first, second, filter }: Parts,
  activation: Activation,
  items: List,
  map: AnyMap | undefined,
  take: () => CelError | undefined,
): CelError | undefined {
  toil(4 * items.length);
  for (let index = 0; index < items.length; index++) {
    charge(0);
    bind(first, second, items, index, map);
    const passes = filter ? filter(activation) : true;
    const error = passes === true ? take() : passes === false ? undefined : noOverload(name, passes);
    if (error) return error;
  }
  return undefined;
}

function countToOne(parts: Parts): Loop {
  const filtered = { ...parts, filter: parts.body };
  return (activation, items, map) => {
    let count = 0;
    const error = each(filtered, activation, items, map, () => {
      count++;
      return undefined;
    });
    meter.cost += 2 * count + 1;
    return error ?? count === 1;
  };
}

function keep(parts: Parts): Loop {
  const item: Closure = () => {
    meter.cost++;
    return parts.first.value;
  };
  return collect({ ...parts, filter: parts.body, body: item });
}

function collect(parts: Parts): Loop {
  const { body } = parts;
  const cost = 2 + (body.constant === undefined ? LIST_COST : 0);
  return (activation, items, map) => {
    const list: Value[] = [];
    const error = each(parts, activation, items, map, () => {
      const value = body(activation);
      meter.cost += cost;
      list.push(value);
      return value instanceof CelError ? value : undefined;
    });
    return error ?? list;
  };
}

function collectValues(parts: Parts): Loop {
  return (activation, items, map) => {
    const result = new KeyedMap();
    const error = each(parts, activation, items, map, () => {
      meter.cost += 3;
      return insert(result, parts.first.value, parts.body(activation));
    });
    return error ?? result;
  };
}

function collectEntries(parts: Parts): Loop {
  return (activation, items, map) => {
    const result = new KeyedMap();
    const error = each(parts, activation, items, map, () => {
      meter.cost += 2;
      const entries = parts.body(activation);
      if (!isMap(entries)) return noOverload(parts.name, entries);
      for (const key of mapKeys(entries)) {
        const clash = insert(result, key, mapGet(entries, key) ?? null);
        if (clash) return clash;
      }
      return undefined;
    });
    return error ?? result;
  };
}

function insert(map: KeyedMap, key: Value, value: Value): CelError | undefined {
  if (value instanceof CelError) return value;
  if (map.get(key) !== undefined) return new CelError(`the key ${shown(canonical(key))} is produced twice`);
  toil(16);
  map.set(key, value);
  return undefined;
}

function sortBy(parts: Parts): Loop {
  const collectKeys = collect(parts);
  const isTyped = parts.bodyType !== "dyn";
  return (activation, items, map) => {
    const keys = map ? noOverload(parts.name, map) : collectKeys(activation, items, map);
    if (!isList(keys)) return keys;
    charge(2 + (isTyped ? sortCost(keys) : 1));
    return sortByKeys(items, keys);
  };
}

/** If the value is an error, that counts only where the body reads it. */
function bindName(value: Closure, slot: Slot, body: Closure): Closure {
  return (activation) => {
    slot.value = value(activation);
    const result = body(activation);
    slot.value = null;
    return result;
  };
}

function mapOptional(name: string, range: Closure, slot: Slot, body: Closure): Closure {
  return (activation) => {
    const optional = range(activation);
    meter.cost += 2;
    if (!(optional instanceof Optional)) return noOverload(name, optional);
    if (optional.value === undefined) return NONE;
    slot.value = optional.value;
    const value = body(activation);
    slot.value = null;
    return name === "optFlatMap" || value instanceof CelError ? value : new Optional(value);
  };
}
