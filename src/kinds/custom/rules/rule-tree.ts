import type { Schema } from "../../../schema/node.ts";
import { compileRule, type Rule } from "./rule.ts";
import type { View } from "./schema-object.ts";
import { viewOf } from "./view.ts";

/** Nothing if the schema has no rules. */
export function ruleTree(root: Schema): RuleNode | undefined {
  return RuleNode.of(root, "");
}

/** A node of a schema that has rules, or has nodes with rules below it. */
export class RuleNode {
  readonly schema: Schema;
  readonly properties: readonly (readonly [name: string, node: RuleNode])[];
  readonly values: RuleNode | undefined;
  readonly items: RuleNode | undefined;
  readonly hasRules: boolean;
  readonly #place: string;
  #rules: readonly Rule[] | undefined;

  static of(schema: Schema | undefined, place: string): RuleNode | undefined {
    const node = schema && new RuleNode(schema, place);
    return node && (node.hasRules || node.values || node.items || node.properties.length > 0) ? node : undefined;
  }

  private constructor(schema: Schema, place: string) {
    this.schema = schema;
    this.#place = place;
    this.hasRules = Boolean(schema.source?.["x-kubernetes-validations"]?.length);
    this.values = RuleNode.of(schema.values, `${place}[*]`);
    this.items = RuleNode.of(schema.items, `${place}[*]`);
    this.properties = [...(schema.properties ?? [])].flatMap(([name, property]) => {
      const node = RuleNode.of(property, `${place}.${name}`);
      return node ? [[name, node] as const] : [];
    });
  }

  get view(): View {
    return viewOf(this.schema, this.#place);
  }

  /** Compiled on first use. None on a node without a type. */
  get rules(): readonly Rule[] {
    if (this.#rules) return this.#rules;
    const { type } = this.view;
    const written = this.schema.source?.["x-kubernetes-validations"] ?? [];
    return (this.#rules = type ? written.map((rule) => compileRule(rule, this.schema, type)) : []);
  }
}
