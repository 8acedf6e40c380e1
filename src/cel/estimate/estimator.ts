import { check } from "../check/checker.ts";
import type { CelEnvironment } from "../environment.ts";
import { parse } from "../syntax/parser.ts";
import type { Call, Macro, MacroName, Node } from "../syntax/tree.ts";
import type { Type } from "../types.ts";
import { sizeOf } from "../values/compare.ts";
import { TypeValue } from "../values/value.ts";
import { type Bound, largest, type Shape, total, UNBOUNDED } from "./bound.ts";
import { priceOf } from "./functions.ts";

/** What the server's expansion of each macro costs, once and for each item, beside the macro's own parts. */
const LOOP_COSTS: Record<MacroName, readonly [once: number, each: number]> = {
  all: [1, 3],
  exists: [1, 4],
  existsOne: [2, 2],
  filter: [11, 13],
  map: [11, 12],
  sortBy: [11, 12],
  transformMap: [31, 3],
  transformMapEntry: [31, 2],
  optMap: [13, 0],
  optFlatMap: [12, 0],
  "cel.bind": [11, 0],
};

/** The most that the server expects an expression to cost, if each of its variables has the shape `root`. */
export function estimateCost(source: string, environment: CelEnvironment, root: Shape): number {
  return new Estimator(root).bound(check(parse(source), environment).tree).cost;
}

class Estimator {
  readonly #root: Shape;
  readonly #locals: [name: string, bound: Bound][] = [];

  constructor(root: Shape) {
    this.#root = root;
  }

  bound(node: Node): Bound {
    switch (node.kind) {
      case "literal":
        return node.value instanceof TypeValue
          ? read(1, this.#root, node.type)
          : { cost: 0, size: sizeOf(node.value) ?? 1 };
      case "name": {
        const local = this.#locals.findLast(([name]) => name === node.name)?.[1];
        return local ? read(1, local.shape, node.type, local.size) : read(1, this.#root, node.type);
      }
      case "select": {
        const owner = this.bound(node.operand);
        if (node.mode !== "get") return read(owner.cost + Number(node.mode === "optional"), undefined, node.type);
        const { name, fields } = node.operand.type ?? {};
        return read(owner.cost + (fields || name === "map" ? 1 : 0), this.#part(owner, node.field), node.type);
      }
      case "call":
        return this.#call(node);
      case "macro":
        return this.#macro(node);
      case "list": {
        const items = node.items.map(({ value }) => this.bound(value));
        return { cost: 10 + total(items), size: items.length, itemSize: largest(items) };
      }
      case "map": {
        const keys = node.entries.map(({ key }) => this.bound(key));
        const values = node.entries.map(({ value }) => this.bound(value));
        return { cost: 30 + total(keys) + total(values), size: keys.length, itemSize: largest(values) };
      }
      case "struct":
        return { cost: 40 + total(node.fields.map(({ value }) => this.bound(value))), size: UNBOUNDED };
    }
  }

  /** The server takes any part of a computed value to have the shape of `self`. */
  #part({ shape }: Bound, step: string): Shape | null {
    return shape === undefined ? this.#root : (shape?.part(step) ?? null);
  }

  #call(node: Call): Bound {
    const args = node.args.map((arg) => this.bound(arg));
    const [first = { cost: 0, size: 0 }, ...rest] = args;
    const cost = total(args);
    if (node.name === "&&" || node.name === "||") return { cost, size: 1 };
    if (node.name === "dyn") return { cost: cost + 1, size: first.size, itemSize: first.itemSize };
    if (node.name === "?:") {
      return {
        cost: first.cost + Math.max(...rest.map((each) => each.cost)),
        size: largest(rest),
        itemSize: largestItem(rest),
      };
    }
    if (node.name === "[]" && node.overloads.some(({ params }) => params[0]?.name !== "optional")) {
      const item = read(cost + 1, this.#part(first, "@items"), node.type);
      return { ...item, size: first.itemSize ?? item.size };
    }
    const itemSize = first.shape?.part("@items")?.size ?? UNBOUNDED;
    const prices = node.overloads.map((overload) => priceOf(node, overload, args, itemSize));
    const sizes = prices.flatMap(([, size]) => size ?? []);
    return {
      cost: cost + Math.max(...prices.map(([price]) => price)),
      size: sizes.length > 0 ? Math.max(...sizes) : (fixedSize(node.type) ?? UNBOUNDED),
      itemSize: node.name === "+" ? largestItem(args) : undefined,
    };
  }

  #macro(node: Macro): Bound {
    const range = this.bound(node.range);
    const isOptional = node.name.startsWith("opt");
    const isList =
      node.range.type?.name === "list" || (range.itemSize !== undefined && node.range.type?.name !== "map");
    const key: Bound = { cost: 0, size: UNBOUNDED, shape: this.#part(range, "@keys") };
    const item: Bound = {
      cost: 0,
      size: range.itemSize ?? UNBOUNDED,
      shape: isOptional ? undefined : this.#part(range, "@items"),
    };
    const bound = node.variables.length === 2 ? [key, item] : [isList || isOptional ? item : key];

    this.#locals.push(...node.variables.map((name, index): [string, Bound] => [name, bound[index] as Bound]));
    const filterCost = node.filter ? this.bound(node.filter).cost : 0;
    const body = this.bound(node.body);
    const kept = bound[0] as Bound;
    this.#locals.length -= node.variables.length;

    const [once, each] = LOOP_COSTS[node.name];
    if (isOptional) return read(2 * range.cost + once + body.cost, undefined, node.type);
    const cost = range.cost + once + range.size * (each + filterCost + body.cost);
    if (node.type?.name === "bool") return { cost, size: 1 };
    if (node.name === "filter") return { cost, size: range.size, itemSize: kept.shape?.size ?? kept.size };
    return { cost, size: range.size, itemSize: node.name === "map" ? body.size : undefined };
  }
}

function read(cost: number, shape: Bound["shape"], type: Type | undefined, otherwise = UNBOUNDED): Bound {
  return { cost, shape, size: shape?.size ?? fixedSize(type) ?? otherwise };
}

function fixedSize(type: Type | undefined): 1 | undefined {
  if (type?.name === "optional") return fixedSize(type.params[0]);
  return /^(?:bool|u?int|double|duration|timestamp)$/.test(type?.name ?? "") ? 1 : undefined;
}

function largestItem(bounds: readonly Bound[]): number | undefined {
  const sizes = bounds.flatMap(({ itemSize }) => itemSize ?? []);
  return sizes.length === bounds.length ? Math.max(...sizes) : undefined;
}
