import { COMPOSED } from "../environment.ts";
import type { Activation, Closure, Program } from "../program.ts";
import type { Name, Node, Select } from "../syntax/tree.ts";
import { BoxedMap, isMap, mapGet } from "../values/maps.ts";
import { meter } from "../values/meter.ts";
import { canonical, numeric } from "../values/numbers.ts";
import { NONE, Optional } from "../values/optional.ts";
import { CelError, isList, isPlainMap, type List, noOverload, shown, type Value } from "../values/value.ts";
import type { Planner, Slot } from "./closure.ts";
import { shared } from "./shared.ts";

/** One `.b`, `.?b`, `[b]` or `[?b]` after a value. */
interface Hop {
  readonly key: Closure;
  /** The key, if it is constant text that no prototype has: such a key can be read without asking whose it is. */
  readonly safeKey: string | undefined;
  readonly isOptional: boolean;
}

export function isAccess(node: Node): boolean {
  return node.kind === "name" || node.kind === "select" || (node.kind === "call" && node.name.startsWith("["));
}

/** A variable, or any value with the run of fields and indexes after it, as one closure. */
export function planAccess(node: Node, planner: Planner, baseCost: number): Closure {
  const isTest = node.kind === "select" && node.mode === "has";
  const hops: Hop[] = [];
  let root = node;
  for (;;) {
    if (root.kind === "select" && (root === node || (root.mode !== "has" && !composedField(root, planner)))) {
      if (root.mode === "get" && composedField(root, planner)) break;
      hops.unshift(hop(planner.plan({ kind: "literal", at: root.at, value: root.field }), root.mode !== "get"));
      root = root.operand;
    } else if (root.kind === "call" && isAccess(root)) {
      const [operand, index] = root.args as [Node, Node];
      hops.unshift(hop(planner.planInner(index), root.name === "[?]"));
      root = operand;
    } else break;
  }
  const start = planRoot(root, planner);
  const cost = isTest ? 0 : baseCost;
  if (!hops.every(({ safeKey }) => safeKey !== undefined)) return follow(start, hops, cost, isTest);

  const path = JSON.stringify(hops.flatMap(({ safeKey, isOptional }) => [safeKey, isOptional]));
  const closure = follow(start, shared(path, hops), cost, isTest);
  return isDeclared(root, planner) ? shared([root.name, cost, isTest, path].join(), closure) : closure;
}

/** Whether it is a variable of the activation, which reads alike in every expression. */
function isDeclared(node: Node, planner: Planner): node is Name {
  return node.kind === "name" && node.name !== COMPOSED && !planner.slotOf(node.name);
}

function hop(key: Closure, isOptional: boolean): Hop {
  const text = key.constant;
  // As a key of an object, the text becomes the engine's own copy, which is quicker to look up.
  const safeKey = typeof text === "string" && !(text in Object.prototype) ? Object.keys({ [text]: 0 })[0] : undefined;
  return { key, safeKey, isOptional };
}

function composedField({ operand, field, mode }: Select, planner: Planner): Program | undefined {
  const isComposed = mode === "get" && operand.kind === "name" && operand.name === COMPOSED;
  return isComposed && !planner.slotOf(COMPOSED) ? planner.environment.composed?.get(field) : undefined;
}

function planRoot(node: Node, planner: Planner): Closure | Slot {
  const program = node.kind === "select" && composedField(node, planner);
  if (program) {
    return (activation) => {
      meter.cost++;
      return activation.composed(node.field, program);
    };
  }
  if (node.kind !== "name") return planner.plan(node);
  const slot = planner.slotOf(node.name);
  if (slot) return slot;
  const { composed } = planner.environment;
  if (node.name === COMPOSED && composed) {
    const known = new Map(composed);
    return (activation) => new ComposedVariables(activation, known);
  }
  const [name = ""] = Object.keys({ [node.name]: 0 });
  return (activation) => {
    const value = activation.bindings[name] as Value | undefined;
    return value === undefined ? new CelError(`${name} has no value here`) : value;
  };
}

/** After an optional hop or value, every later hop is optional too. */
function follow(start: Closure | Slot, hops: readonly Hop[], cost: number, isTest: boolean): Closure {
  return (activation) => {
    let value = typeof start === "function" ? start(activation) : start.value;
    let isOptional = false;
    meter.cost += cost;
    for (let index = 0; index < hops.length; index++) {
      const { key, safeKey, isOptional: hopIsOptional } = hops[index] as Hop;
      if (hopIsOptional) isOptional = true;
      let next: Value | undefined;
      let wanted: Value | undefined = safeKey;
      if (safeKey !== undefined && isPlainMap(value)) next = value[safeKey];
      else {
        if (value instanceof CelError) return value;
        if (value instanceof Optional && index === 0) {
          if (value.value === undefined) return isTest ? false : NONE;
          value = value.value;
          isOptional = true;
        }
        wanted ??= key(activation);
        next = lookUp(value, wanted);
        if (next instanceof CelError) return next;
      }
      if (next === undefined && isOptional && !isTest) return NONE;
      meter.cost++;
      if (next === undefined) return isOptional ? false : missing(value, wanted as Value);
      value = next;
    }
    if (isTest) return true;
    return isOptional ? new Optional(value) : value;
  };
}

/** A value that is neither a map nor a list has no keys, which is not an error for `has()` or `.?`. */
function lookUp(owner: Value, key: Value): Value | undefined {
  if (typeof key === "object" && numeric(key) === undefined) return noOverload("[]", owner, key);
  if (!isList(owner)) return isMap(owner) ? mapGet(owner, key) : undefined;
  const index = canonical(key);
  if (typeof index === "bigint" || Number.isInteger(index)) return owner[Number(index)];
  return new CelError(`a list has no item ${shown(index)}: expected a whole number`);
}

function missing(owner: Value, key: Value): CelError {
  const plain = canonical(key);
  const label = typeof plain === "string" ? shown(plain).slice(1, -1) : plain;
  return new CelError(isList(owner) ? `index out of bounds: ${label}` : `no such key: ${label}`);
}

/** `variables` itself, as in `has(variables.x)`. */
class ComposedVariables extends BoxedMap {
  readonly #activation: Activation;
  readonly #programs: ReadonlyMap<string, Program>;

  constructor(activation: Activation, programs: ReadonlyMap<string, Program>) {
    super();
    this.#activation = activation;
    this.#programs = programs;
  }

  get(key: Value): Value | undefined {
    const program = this.#programs.get(key as string);
    return program && this.#activation.composed(key as string, program);
  }

  keys(): List {
    return [...this.#programs.keys()];
  }
}
