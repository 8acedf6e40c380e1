import { type Macro, type Node, typeOf } from "../syntax/tree.ts";
import { BOOL, DYN, INT, named, type Type } from "../types.ts";
import type { Inference } from "./inference.ts";

/** What the types of a macro need of the checker. Both functions note a fault if the type does not fit. */
export interface Typing {
  readonly inference: Inference;
  require(node: Node, wanted: Type): Type;
  /** The node is not what was `wanted`, unless its type could be anything. */
  requireOpen(node: Node, type: Type, wanted: string): void;
}

/** The types of a macro's variables, once its range has one. */
export function variablesOf({ name, range, variables }: Macro, typing: Typing): readonly Type[] {
  if (name === "cel.bind") return [typeOf(range)];
  if (name === "optMap" || name === "optFlatMap") {
    return typing.require(range, named("optional", typing.inference.fresh())).params;
  }
  const type = typing.inference.resolve(typeOf(range));
  if (type.name === "list") return variables.length === 1 ? type.params : [INT, ...type.params];
  if (type.name === "map" && name !== "sortBy") return type.params;
  typing.requireOpen(range, type, "a list or a map");
  return [];
}

/** The type of a macro, once its body has one. */
export function resultOf(node: Macro, bound: readonly Type[], typing: Typing): Type {
  const body = typing.inference.resolve(typeOf(node.body));
  const [first = DYN] = bound;
  switch (node.name) {
    case "all":
    case "exists":
    case "existsOne":
      return typing.require(node.body, BOOL);
    case "filter":
      typing.require(node.body, BOOL);
      return named("list", first);
    case "sortBy":
      return named("list", first);
    case "map":
      return named("list", body);
    case "transformMap":
      return named("map", first, body);
    case "transformMapEntry":
      return typing.require(node.body, named("map", typing.inference.fresh(), typing.inference.fresh()));
    case "cel.bind":
      return body;
    case "optMap":
      return named("optional", body);
    case "optFlatMap":
      return body.name === "dyn" ? DYN : typing.require(node.body, named("optional", typing.inference.fresh()));
  }
}
