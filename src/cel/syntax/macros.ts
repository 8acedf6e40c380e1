import { ExpressionFault } from "../compile-error.ts";
import type { Call, MacroName, Node } from "./tree.ts";

type Shape = readonly [name: MacroName, variableCount: number];

/** By name and number of arguments. An argument between the variables and the body is a filter. */
const MACROS: Record<string, Shape> = {
  "all/2": ["all", 1],
  "all/3": ["all", 2],
  "exists/2": ["exists", 1],
  "exists/3": ["exists", 2],
  "exists_one/2": ["existsOne", 1],
  "exists_one/3": ["existsOne", 2],
  "existsOne/3": ["existsOne", 2],
  "filter/2": ["filter", 1],
  "map/2": ["map", 1],
  "map/3": ["map", 1],
  "transformList/3": ["map", 2],
  "transformList/4": ["map", 2],
  "transformMap/3": ["transformMap", 2],
  "transformMap/4": ["transformMap", 2],
  "transformMapEntry/3": ["transformMapEntry", 2],
  "transformMapEntry/4": ["transformMapEntry", 2],
  "sortBy/2": ["sortBy", 1],
  "optMap/2": ["optMap", 1],
  "optFlatMap/2": ["optFlatMap", 1],
};

/** The macro that a call spells, or else the call. */
export function expandMacro(call: Call): Node {
  const [first, ...rest] = call.args;
  if (!first) return call;
  if (!call.isMethod) return call.name === "has" && rest.length === 0 ? presenceTest(first) : call;
  if (first.kind === "name" && first.name === "cel" && call.name === "bind") return binding(call);

  const shape = MACROS[`${call.name}/${rest.length}`];
  const body = rest.pop();
  if (!shape || !body) return call;
  const [name, count] = shape;
  const variables = rest.slice(0, count).map((variable) => {
    if (variable.kind === "name") return variable.name;
    throw new ExpressionFault(variable.at, `${call.name}() needs the name of a new variable here`);
  });
  if (variables[0] === variables[1]) throw new ExpressionFault(call.at, `${call.name}() needs two different names`);
  return { kind: "macro", at: call.at, name, range: first, variables, filter: rest[count], body };
}

function binding(call: Call): Node {
  const [, variable, range, body, extra] = call.args;
  if (variable?.kind !== "name" || !range || !body || extra) {
    throw new ExpressionFault(call.at, "cel.bind() takes a new name, its value, and an expression that uses it");
  }
  return { kind: "macro", at: call.at, name: "cel.bind", range, variables: [variable.name], filter: undefined, body };
}

function presenceTest(argument: Node): Node {
  if (argument.kind === "select" && argument.mode === "get") return { ...argument, mode: "has" };
  throw new ExpressionFault(argument.at, "has() takes a field, as in has(a.b); for a key, write 'b' in a");
}
