import { CompileError } from "../../../cel/compile-error.ts";
import { estimateCost } from "../../../cel/estimate/estimator.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import type { RuleNode } from "./rule-tree.ts";
import { mostPerRequest, shapeOf } from "./sizes.ts";

const EXPRESSION_LIMIT = 10_000_000;
const SCHEMA_LIMIT = 100_000_000;
const CULPRITS_SHOWN = 4;
const REMEDY =
  "set maxItems, maxProperties or maxLength on what it reads and on the lists and maps around it, or simplify it";

/** Adds up the worst cases of a schema's rules. The server refuses a CRD whose rules could cost too much. */
export class CostLedger {
  readonly #entries: { readonly field: string; readonly cost: number }[] = [];
  readonly #boundsNames: boolean;

  constructor(boundsNames: boolean) {
    this.#boundsNames = boundsNames;
  }

  /** `repeats` is how many values the node can have in one object, if the lists and maps around it have limits. */
  check(node: RuleNode, repeats: number | undefined, errors: FieldErrors): void {
    const shape = shapeOf(node.schema, this.#boundsNames);
    errors.each("x-kubernetes-validations", node.rules, ({ condition, message, environment }) => {
      if (condition instanceof CompileError) return;
      const times = repeats ?? mostPerRequest(node.schema);
      this.#enter("rule", times * estimateCost(condition.source, environment, shape), errors);
      if (!message || message instanceof CompileError) return;
      this.#enter("messageExpression", estimateCost(message.source, environment, shape), errors);
    });
  }

  checkTotal(errors: FieldErrors): void {
    const total = this.#entries.reduce((sum, { cost }) => sum + cost, 0);
    if (total <= SCHEMA_LIMIT) return;
    const culprits = this.#entries.filter(({ cost }) => cost >= SCHEMA_LIMIT / 100).sort((a, b) => b.cost - a.cost);
    for (const { field } of culprits.slice(0, CULPRITS_SHOWN)) {
      errors.causes.push({
        reason: "FieldValueForbidden",
        field,
        message: "Forbidden: this is among the costliest expressions",
      });
    }
    errors.forbidden("", `the rules together ${excess(total, SCHEMA_LIMIT)}`);
  }

  #enter(field: string, cost: number, errors: FieldErrors): void {
    this.#entries.push({ field: errors.path(field), cost });
    if (cost > EXPRESSION_LIMIT) errors.forbidden(field, `it ${excess(cost, EXPRESSION_LIMIT)}: ${REMEDY}`);
  }
}

function excess(cost: number, limit: number): string {
  const times = cost > 100 * limit ? "over 100" : (Math.ceil((10 * cost) / limit) / 10).toFixed(1);
  return `could cost ${times} times the limit of ${limit}`;
}
