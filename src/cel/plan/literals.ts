import { Fault } from "../compile-error.ts";
import type { Item, ListLiteral, MapLiteral, StructLiteral } from "../syntax/tree.ts";
import { KeyedMap } from "../values/maps.ts";
import { meter, toil } from "../values/meter.ts";
import { Optional } from "../values/optional.ts";
import { Struct } from "../values/struct.ts";
import { CelError, noOverload, type Value } from "../values/value.ts";
import { constant, type Planner, type Scope, type Step } from "./step.ts";

export const LIST_COST = 10;
const MAP_COST = 30;
const STRUCT_COST = 40;

/** Gives `undefined` for an optional item that is empty. */
type ItemStep = ((scope: Scope) => Value | undefined) & Pick<Step, "constant">;
type EntrySteps = readonly (readonly [key: Step, value: ItemStep])[];

export function planList({ items }: ListLiteral, planner: Planner): Step {
  const steps = items.map((item) => planItem(item, planner));
  if (steps.every(isConstant)) return constant(steps.map((step) => step.constant as Value));
  return (scope) => {
    const list: Value[] = [];
    meter.cost += LIST_COST;
    toil(4 * steps.length);
    for (const step of steps) {
      const item = step(scope);
      if (item instanceof CelError) return item;
      if (item !== undefined) list.push(item);
    }
    return list;
  };
}

export function planMap({ entries }: MapLiteral, planner: Planner): Step {
  const steps: EntrySteps = entries.map((entry) => [planner.plan(entry.key), planItem(entry, planner)]);
  if (!steps.flat().every(isConstant)) return (scope) => fill(new KeyedMap(), steps, scope, MAP_COST);
  const map = new KeyedMap();
  for (const [key, value] of steps) map.set(key.constant as Value, value.constant);
  return constant(map);
}

export function planStruct({ at, name, fields }: StructLiteral, planner: Planner): Step {
  if (!planner.environment.isMutation) throw new Fault(at, `unknown type "${name}"`);
  const steps: EntrySteps = fields.map((field) => [constant(field.name), planItem(field, planner)]);
  return (scope) => fill(new Struct(name), steps, scope, STRUCT_COST);
}

function fill(map: KeyedMap, steps: EntrySteps, scope: Scope, cost: number): Value {
  meter.cost += cost;
  toil(16 * steps.length);
  for (const [keyStep, valueStep] of steps) {
    const key = keyStep(scope);
    if (key instanceof CelError) return key;
    const value = valueStep(scope);
    if (value instanceof CelError) return value;
    map.set(key, value);
  }
  return map;
}

function planItem({ value, isOptional }: Item, planner: Planner): ItemStep {
  const step = planner.plan(value);
  if (!isOptional) return step;
  return (scope) => {
    const optional = step(scope);
    return optional instanceof Optional ? optional.value : noOverload("an item marked ?", optional);
  };
}

function isConstant(step: ItemStep): boolean {
  return step.constant !== undefined;
}
