import type { CelEnvironment } from "../environment.ts";
import type { Closure } from "../program.ts";
import type { Node } from "../syntax/tree.ts";
import { isAccess, planAccess } from "./access.ts";
import { planCall } from "./calls.ts";
import { constant, type Planner, type Slot } from "./closure.ts";
import { planList, planMap, planStruct } from "./literals.ts";
import { planMacro } from "./macros.ts";
import { planOperator } from "./operators.ts";

/** Turns a checked tree into closures. Throws an ExpressionFault for a constant that cannot be, such as `duration('1d')`. */
export function plan(tree: Node, environment: CelEnvironment): Closure {
  const locals: [name: string, slot: Slot][] = [];
  const planner: Planner = {
    environment,
    plan: (node) => planNode(node, planner),
    planInner: (node) => (isAccess(node) ? planAccess(node, planner, 0) : planNode(node, planner)),
    slotOf: (name) => locals.findLast(([local]) => local === name)?.[1],
    binding(names, planBody) {
      const bound = names.map((name): [string, Slot] => [name, { value: null }]);
      locals.push(...bound);
      const planned = planBody(bound.map(([, slot]) => slot));
      locals.length -= names.length;
      return planned;
    },
  };
  return planner.plan(tree);
}

function planNode(node: Node, planner: Planner): Closure {
  switch (node.kind) {
    case "literal":
      return constant(node.value);
    case "name":
    case "select":
      return planAccess(node, planner, 1);
    case "call":
      return isAccess(node) ? planAccess(node, planner, 1) : (planOperator(node, planner) ?? planCall(node, planner));
    case "macro":
      return planMacro(node, planner);
    case "list":
      return planList(node, planner);
    case "map":
      return planMap(node, planner);
    case "struct":
      return planStruct(node, planner);
  }
}
