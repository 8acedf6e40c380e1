import { CompileError } from "../../../cel/compile-error.ts";
import { trimSpace } from "../../../cel/values/text.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import type { Schema, ValidationRule } from "../../../schema/node.ts";
import { checkRelease, type ExpressionWrite } from "../../checks/expressions.ts";
import { CostLedger } from "./cost.ts";
import { resolveFieldPath } from "./field-path.ts";
import type { Rule } from "./rule.ts";
import { type RuleNode, ruleTree } from "./rule-tree.ts";

const RULES = "x-kubernetes-validations";
const TEXT_FIELDS = ["message", "messageExpression", "reason", "fieldPath"] as const;
const REASONS = ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

/** The last stage that is run: how rules are written, whether they compile, or what they could cost. */
type Stage = "wording" | "expressions" | "cost";

/**
 * Reports the broken rules of a CRD's schema. `errors` stands at `openAPIV3Schema`.
 * As on the server, no rule is compiled at or above a node that has another fault.
 * Without a `write`, the CRD counts as stored, and may use all of CEL.
 */
export function checkRuleDefinitions(root: Schema, stage: Stage, errors: FieldErrors, write?: ExpressionWrite): void {
  const faults = [...errors.causes];
  const ledger = stage === "cost" ? new CostLedger(write?.server.gates.boundsNameCost ?? true) : undefined;

  /** A node has a past if it lies in no list but map lists. */
  function checkNode(node: RuleNode, hasPast: boolean, repeats: number | undefined): void {
    const { schema } = node;
    const times = (most: number | undefined): number | undefined => repeats && most && repeats * Number(most);
    for (const [name, child] of node.properties) {
      errors.at(`properties[${name}]`, child, () => checkNode(child, hasPast, repeats));
    }
    errors.at("additionalProperties", node.values, (child) =>
      checkNode(child, hasPast, times(schema.source?.maxProperties)),
    );
    errors.at("items", node.items, (child) =>
      checkNode(child, hasPast && schema.listType === "map", times(schema.source?.maxItems)),
    );
    if (!node.hasRules) return;

    const start = errors.causes.length;
    errors.each(RULES, schema.source?.[RULES], (rule) => checkWording(rule, schema, errors));
    faults.push(...errors.causes.slice(start));
    const below = `${errors.path()}.`;
    if (stage === "wording" || faults.some(({ field }) => field?.startsWith(below))) return;
    if (!node.view.type) {
      errors.add("InternalError", RULES, "rules need a schema with a type, down to any items or values");
    }
    errors.each(RULES, node.rules, (rule) => checkExpressions(rule, errors, hasPast, write));
    ledger?.check(node, repeats, errors);
  }

  errors.at("", ruleTree(root), (tree) => checkNode(tree, true, 1));
  ledger?.checkTotal(errors);
}

function checkWording(written: ValidationRule, schema: Schema, errors: FieldErrors): void {
  // A CRD that is loaded has not been decoded.
  const mistyped = TEXT_FIELDS.filter((name) => typeof (written[name] ?? "") !== "string");
  for (const name of mistyped) errors.typeInvalid(name, written[name], "expected a string");
  if (mistyped.length > 0) return;

  const { message, messageExpression, reason, fieldPath } = written;
  const rule = trimSpace(written.rule ?? "");
  const text = trimSpace(message ?? "");
  if (!rule) errors.required("rule");
  else if (message && (!text || /[\r\n]/.test(text))) errors.invalid("message", message, "expected one line of text");
  else if (!text && /[\r\n]/.test(rule)) errors.required("message", "a rule of several lines needs a message");

  if (messageExpression && !trimSpace(messageExpression)) errors.required("messageExpression", "it cannot be blank");
  if (typeof reason === "string" && !REASONS.includes(reason)) errors.notSupported("reason", reason, REASONS);
  if (fieldPath && (/[\r\n]/.test(fieldPath) || resolveFieldPath(fieldPath, schema) === undefined)) {
    errors.invalid(
      "fieldPath",
      fieldPath,
      "expected the path of a field below this one, such as .a.b or .labels['a.b']",
    );
  }
}

function checkExpressions(
  { written, condition, message, isTransition }: Rule,
  errors: FieldErrors,
  hasPast: boolean,
  write: ExpressionWrite | undefined,
): void {
  if (condition instanceof CompileError) errors.invalid("rule", undefined, condition.message);
  else if (message instanceof CompileError) errors.invalid("messageExpression", undefined, message.message);
  else if (write && checkRelease("rule", condition, write, errors) && message) {
    checkRelease("messageExpression", message, write, errors);
  }

  if (isTransition && !hasPast) {
    errors.invalid(
      "rule",
      written.rule,
      "oldSelf has no value inside a list, unless its x-kubernetes-list-type is map",
    );
  } else if (!isTransition && typeof written.optionalOldSelf === "boolean") {
    errors.invalid("optionalOldSelf", written.optionalOldSelf, "only a rule that reads oldSelf can set this");
  }
}
