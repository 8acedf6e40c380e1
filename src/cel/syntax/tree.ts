import type { Overload } from "../libraries/libraries.ts";
import { DYN, type Type } from "../types.ts";
import type { Value } from "../values/value.ts";

export type Node = Literal | Name | Select | Call | Macro | ListLiteral | MapLiteral | StructLiteral;

interface Located {
  /** An offset of the source. */
  readonly at: number;
  /** Set by the checker. */
  type?: Type;
}

export interface Literal extends Located {
  readonly kind: "literal";
  readonly value: Value;
}

export interface Name extends Located {
  readonly kind: "name";
  readonly name: string;
}

export interface Select extends Located {
  readonly kind: "select";
  operand: Node;
  readonly field: string;
  readonly isBackticked: boolean;
  /** `a.b`, `a.?b` or `has(a.b)`. */
  readonly mode: "get" | "optional" | "has";
}

/** Operators too: `+`, `[]`, `[?]` and `?:` are names of functions. */
export interface Call extends Located {
  readonly kind: "call";
  name: string;
  /** The first argument is written before the dot. */
  isMethod: boolean;
  args: Node[];
  /** Those that the types of the arguments allow. Set by the checker. */
  overloads: readonly Overload[];
}

export type MacroName =
  | "all"
  | "exists"
  | "existsOne"
  | "filter"
  | "map"
  | "transformMap"
  | "transformMapEntry"
  | "sortBy"
  | "optMap"
  | "optFlatMap"
  | "cel.bind";

export interface Macro extends Located {
  readonly kind: "macro";
  readonly name: MacroName;
  range: Node;
  /** One name, or two: an index or key, and a value. */
  readonly variables: readonly string[];
  filter: Node | undefined;
  body: Node;
}

export interface Item {
  value: Node;
  /** Written with `?`: the value is an optional, and is left out when empty. */
  readonly isOptional: boolean;
}

export interface Entry extends Item {
  key: Node;
}

export interface ListLiteral extends Located {
  readonly kind: "list";
  readonly items: readonly Item[];
}

export interface MapLiteral extends Located {
  readonly kind: "map";
  readonly entries: readonly Entry[];
}

export interface Field extends Item {
  readonly at: number;
  readonly name: string;
  readonly isBackticked: boolean;
}

export interface StructLiteral extends Located {
  readonly kind: "struct";
  readonly name: string;
  readonly fields: readonly Field[];
}

export function typeOf(node: Node): Type {
  return node.type ?? DYN;
}

/** `a.b.c` for a name and the plain fields after it. Nothing declared has a longer name than `mostParts`. */
export function dottedName(node: Node, mostParts: number): string | undefined {
  if (node.kind === "name") return node.name;
  if (node.kind !== "select" || node.mode !== "get" || mostParts === 1) return undefined;
  const prefix = dottedName(node.operand, mostParts - 1);
  return prefix && `${prefix}.${node.field}`;
}
