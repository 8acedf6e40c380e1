import { CompileError } from "../../../src/cel/compile-error.ts";
import { estimateCost } from "../../../src/cel/estimate/estimator.ts";
import { ruleTree } from "../../../src/kinds/custom/rules/rule-tree.ts";
import { shapeOf } from "../../../src/kinds/custom/rules/sizes.ts";
import { fromOpenApi } from "../../../src/schema/from-open-api.ts";
import type { ApiServer } from "../../support/api-server.ts";
import { CRDS, crdWith } from "./rule-probe.ts";

const LIMIT = 10_000_000;

/** A schema with one rule. */
export type Ruled = [schema: object, rule: string];

/**
 * Puts each rule in two lists: the longest that we expect the server to take, and one that is an item longer.
 * Lists the rules for which the server draws the line elsewhere.
 */
export async function estimateDisagreements(server: Pick<ApiServer, "request">, cases: Ruled[]): Promise<string[]> {
  const estimated = cases.flatMap(([schema, rule]) => {
    const items = { ...schema, "x-kubernetes-validations": [{ rule, message: "failed" }] };
    const root = fromOpenApi(items);
    const [compiled] = ruleTree(root)!.rules;
    if (!compiled || compiled.condition instanceof CompileError || compiled.isTransition) return [];
    const cost = estimateCost(rule, compiled.environment, shapeOf(root));
    return cost > 0 ? [{ rule, items, cost, most: Math.floor(LIMIT / cost) }] : [];
  });
  const lists = estimated.flatMap(({ items, most }, index) => [
    [`fits${index}`, { type: "array", maxItems: most, items }],
    [`exceeds${index}`, { type: "array", maxItems: most + 1, items }],
  ]);
  const { body } = await server.request("POST", `${CRDS}?dryRun=All`, crdWith(Object.fromEntries(lists)));
  const causeOf = (name: string) =>
    body.details.causes.find(({ field, message }) => field.includes(`[${name}]`) && !message.includes("contributed to"))
      ?.message;
  return estimated.flatMap(({ rule, cost }, index) => {
    const [fits, exceeds] = [causeOf(`fits${index}`), causeOf(`exceeds${index}`)];
    if (/compilation failed|instantiation failed/.test(fits) || (!fits && exceeds)) return [];
    return [`${rule}: we say ${cost}, the server ${fits ? (/factor of (.*?x)/.exec(fits)?.[1] ?? fits) : "less"}`];
  });
}
