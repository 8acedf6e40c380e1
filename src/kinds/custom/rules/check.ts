import { CompileError } from "../../../cel/compile-error.ts";
import { Evaluation } from "../../../cel/evaluation.ts";
import { LimitError } from "../../../cel/values/meter.ts";
import { Optional } from "../../../cel/values/optional.ts";
import { trimSpace } from "../../../cel/values/text.ts";
import { CelError, type Value } from "../../../cel/values/value.ts";
import { FieldErrors, joinPath, type PathStep } from "../../../kube/field-errors.ts";
import { getKey, isObject, type Json, type JsonObject } from "../../../kube/json.ts";
import { itemKey } from "../../../schema/list-keys.ts";
import type { Schema } from "../../../schema/node.ts";
import { byteLength } from "../../checks/values.ts";
import type { Correlation } from "../ratchet.ts";
import type { Rule } from "./rule.ts";
import { type RuleNode, ruleTree } from "./rule-tree.ts";

type RuleCheck = (
  object: JsonObject,
  old: JsonObject | undefined,
  correlation: Correlation | undefined,
  errors: FieldErrors,
  warn: Warn,
) => void;

type Warn = (message: string) => void;

const MAX_MESSAGE_BYTES = 5120;

/** Rules take for granted the types, sizes and required fields that the schema promises. */
const BLOCKING_REASONS = /^FieldValue(?:NotSupported|Required|TooLong|TooMany|TypeInvalid)$/;

/** Runs the `x-kubernetes-validations` of a CRD's version, if it has any. */
export function compileRules(root: Schema): RuleCheck | undefined {
  const tree = ruleTree(root);
  if (!tree) return undefined;
  return (object, old, correlation, errors, warn) => {
    if (errors.causes.some(({ reason }) => BLOCKING_REASONS.test(reason ?? ""))) {
      errors.causes.push({ reason: "FieldValueInvalid", message: "the CRD's rules run once these faults are mended" });
    } else new RuleWalk(errors, warn, correlation).visit(tree, object, old);
  };
}

/** A default must pass the rules at and below it, both when it is kept and when it is new. */
export function checkRulesOnDefaults(root: Schema, errors: FieldErrors): void {
  function visit(node: RuleNode): void {
    errors.at("default", node.schema.default, (value) => {
      const start = errors.causes.length;
      for (const old of [value, undefined]) {
        if (errors.causes.length === start) new RuleWalk(errors, () => {}, undefined).visit(node, value, old);
      }
    });
    errors.at("items", node.items, visit);
    for (const [name, child] of node.properties) errors.at(`properties[${name}]`, child, visit);
  }
  errors.at("", ruleTree(root), visit);
}

class RuleWalk {
  readonly #errors: FieldErrors;
  readonly #warn: Warn;
  readonly #correlation: Correlation | undefined;
  readonly #evaluation = new Evaluation({});
  /** To the current value. A map's key is in an array of its own. */
  readonly #steps: (PathStep | [key: string])[] = [];
  #isOverCost = false;

  constructor(errors: FieldErrors, warn: Warn, correlation: Correlation | undefined) {
    this.#errors = errors;
    this.#warn = warn;
    this.#correlation = correlation;
  }

  visit(node: RuleNode, value: Json, old: Json | undefined): void {
    if (node.hasRules) this.#applyAll(node, value, old);
    const { items, values, schema } = node;
    if (items && Array.isArray(value)) {
      // Only the items of a map list can be followed from one version to the next.
      const oldItems = schema.listType === "map" && Array.isArray(old) ? old : undefined;
      const byKey = oldItems && new Map(oldItems.map((item) => [itemKey(schema, item), item] as const).reverse());
      for (const [index, item] of value.entries()) this.#descend(index, items, item, byKey?.get(itemKey(schema, item)));
    } else if (isObject(value)) {
      const before = isObject(old) ? old : undefined;
      for (const [name, child] of node.properties) {
        this.#descend(name, child, getKey(value, name), getKey(before, name));
      }
      if (values) for (const key in value) this.#descend([key], values, value[key], getKey(before, key));
    }
  }

  #descend(step: PathStep | [string], node: RuleNode, value: Json | undefined, old: Json | undefined): void {
    if (value === undefined || value === null || this.#isOverCost) return;
    this.#steps.push(step);
    this.visit(node, value, old ?? undefined);
    this.#steps.pop();
  }

  #applyAll({ rules, view }: RuleNode, value: Json, old: Json | undefined): void {
    const self = view.read(value);
    const oldSelf = old !== undefined && rules.some(isTransition) ? view.read(old) : undefined;
    const bindings = { self, oldSelf };
    for (const rule of rules) {
      const { condition, written } = rule;
      if (this.#isOverCost) return;
      if (rule.isTransition && oldSelf === undefined && !written.optionalOldSelf) continue;
      this.#evaluation.bindings = written.optionalOldSelf ? { self, oldSelf: new Optional(oldSelf) } : bindings;
      const result =
        condition instanceof CompileError ? new CelError(condition.message) : this.#evaluation.evaluate(condition);
      if (result === true) continue;
      // For the message, the server does not make `oldSelf` an optional.
      this.#evaluation.bindings = bindings;
      if (result instanceof CelError) this.#errors.invalid(this.#path(), undefined, this.#failure(rule, result));
      else this.#refuse(rule, value);
    }
  }

  #failure({ written }: Rule, error: CelError): string {
    this.#isOverCost = error instanceof LimitError;
    const consequence = this.#isOverCost ? ", and no further rule was run" : "";
    return `a rule could not be evaluated (${error.message})${consequence}: ${trimSpace(written.message || written.rule)}`;
  }

  /** On an update, a value that did not change draws only a warning, unless the rule is about the change. */
  #refuse(rule: Rule, value: Json): void {
    const isForgiven = !rule.isTransition && this.#isUnchanged();
    const errors = isForgiven ? new FieldErrors() : this.#errors;
    const path = [this.#path(), rule.fieldPath].filter(Boolean).join(".");
    const computed =
      rule.message && !(rule.message instanceof CompileError) ? this.#evaluation.evaluate(rule.message) : null;
    const { reason, message, rule: source } = rule.written;
    const detail = usableMessage(computed) ?? (message ? trimSpace(message) : `failed rule: ${trimSpace(source)}`);

    if (computed instanceof LimitError) errors.invalid(path, undefined, this.#failure(rule, computed));
    else if (reason === "FieldValueForbidden") errors.forbidden(path, detail);
    else if (reason === "FieldValueRequired") errors.required(path, detail);
    else if (reason === "FieldValueDuplicate") errors.add(reason, path, `Duplicate value: ${detail}`);
    else errors.invalid(path, value, detail);
    if (isForgiven) this.#warn([path, errors.causes[0]?.message].filter(Boolean).join(": "));
  }

  #isUnchanged(): boolean {
    const [first] = this.#steps;
    // The old object was converted to this version, so these two only seem unchanged.
    if (first === "apiVersion" || first === "kind") return false;
    return this.#correlation?.isUnchangedAt(this.#steps.flat()) ?? false;
  }

  #path(): string {
    return joinPath(this.#steps.map((step) => (Array.isArray(step) ? `[${step[0]}]` : step)));
  }
}

function isTransition(rule: Rule): boolean {
  return rule.isTransition;
}

function usableMessage(computed: Value): string | undefined {
  const text = typeof computed === "string" ? trimSpace(computed) : "";
  const isShort = text.length <= MAX_MESSAGE_BYTES && byteLength(text) <= MAX_MESSAGE_BYTES;
  return text && isShort && !text.includes("\n") ? text : undefined;
}
