import { ExpressionFault } from "../compile-error.ts";
import type { Activation, Closure } from "../program.ts";
import type { Item, ListLiteral, MapLiteral, StructLiteral } from "../syntax/tree.ts";
import { KeyedMap } from "../values/maps.ts";
import { meter, toil } from "../values/meter.ts";
import { Optional } from "../values/optional.ts";
import { Struct } from "../values/struct.ts";
import { CelError, noOverload, type Value } from "../values/value.ts";
import { constant, type Planner } from "./closure.ts";

export const LIST_COST = 10;
const MAP_COST = 30;
const STRUCT_COST = 40;

/** Gives `undefined` for an optional item that is empty. */
type ItemClosure = ((activation: Activation) => Value | undefined) & Pick<Closure, "constant">;
type EntryClosures = readonly (readonly [key: Closure, value: ItemClosure])[];

export function planList({ items }: ListLiteral, planner: Planner): Closure {
  const closures = items.map((item) => planItem(item, planner));
  if (closures.every(isConstant)) return constant(closures.map((closure) => closure.constant as Value));
  return (activation) => {
    const list: Value[] = [];
    meter.cost += LIST_COST;
    toil(4 * closures.length);
    for (const closure of closures) {
      const item = closure(activation);
      if (item instanceof CelError) return item;
      if (item !== undefined) list.push(item);
    }
    return list;
  };
}

export function planMap({ entries }: MapLiteral, planner: Planner): Closure {
  const closures: EntryClosures = entries.map((entry) => [planner.plan(entry.key), planItem(entry, planner)]);
  if (!closures.flat().every(isConstant)) return (activation) => fill(new KeyedMap(), closures, activation, MAP_COST);
  const map = new KeyedMap();
  for (const [key, value] of closures) map.set(key.constant as Value, value.constant);
  return constant(map);
}

export function planStruct({ at, name, fields }: StructLiteral, planner: Planner): Closure {
  if (!planner.environment.isMutation) throw new ExpressionFault(at, `unknown type "${name}"`);
  const closures: EntryClosures = fields.map((field) => [constant(field.name), planItem(field, planner)]);
  return (activation) => fill(new Struct(name), closures, activation, STRUCT_COST);
}

function fill(map: KeyedMap, closures: EntryClosures, activation: Activation, cost: number): Value {
  meter.cost += cost;
  toil(16 * closures.length);
  for (const [keyOf, valueOfKey] of closures) {
    const key = keyOf(activation);
    if (key instanceof CelError) return key;
    const value = valueOfKey(activation);
    if (value instanceof CelError) return value;
    map.set(key, value);
  }
  return map;
}

function planItem({ value, isOptional }: Item, planner: Planner): ItemClosure {
  const closure = planner.plan(value);
  if (!isOptional) return closure;
  return (activation) => {
    const optional = closure(activation);
    return optional instanceof Optional ? optional.value : noOverload("an item marked ?", optional);
  };
}

function isConstant(closure: ItemClosure): boolean {
  return closure.constant !== undefined;
}
