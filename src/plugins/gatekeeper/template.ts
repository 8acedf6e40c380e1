import type { Evaluation } from "../../cel/index.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { ResourceError, UnsupportedError } from "../../kube/resource-error.ts";
import type { ResourceRule, ValidateContext } from "../../pipeline/plugin.ts";
import { type Condition, testConditions } from "../policy/parts/conditions.ts";
import { Expressions } from "../policy/parts/expressions.ts";
import { readPart, readSpec } from "../policy/parts/spec.ts";
import { compileValidations, type Validation, type Violation, violationsOf } from "../policy/parts/validations.ts";
import { ParameterSchema } from "./parameters.ts";
import { CEL_ENGINE, CEL_SOURCE, TEMPLATE, type TemplateSpec } from "./spec.ts";

/** Gatekeeper gives every template these. `params` is the whole constraint. */
const GIVEN_VARIABLES = [
  { name: "anyObject", expression: "object == null ? oldObject : object" },
  { name: "params", expression: "params.spec.parameters" },
];

/** A ConstraintTemplate, by its CEL. */
export class Template {
  readonly resource: KubeObject;
  /** Of its constraints. */
  readonly kind: string;
  readonly operations: ResourceRule["operations"];
  readonly failurePolicy: "Fail" | "Ignore";
  readonly parameters: ParameterSchema;
  readonly expressions: Expressions;
  /** The field of match conditions that Gatekeeper passes over, if the template has it. */
  readonly idleField: string | undefined;
  readonly #conditions: readonly Condition[];
  readonly #validations: readonly Validation[];

  constructor(resource: KubeObject) {
    const { crd, targets } = readSpec(TEMPLATE, resource);
    const { code, operations } = targets[0] as TemplateSpec["targets"][number];
    const index = code.findIndex(({ engine }) => engine === CEL_ENGINE);
    if (index < 0) {
      const remedy = `add CEL for the engine ${CEL_ENGINE}, as gatekeeper-library has for many templates, or keep it in Gatekeeper`;
      throw new UnsupportedError(resource, "spec.targets[0]", `Postern cannot run Rego: ${remedy}`);
    }
    const root = `spec.targets[0].code[${index}].source`;
    const source = readPart(CEL_SOURCE, resource, root, code[index]?.source);
    const taken = source.variables.findIndex(({ name }) => GIVEN_VARIABLES.some((given) => given.name === name));
    if (taken >= 0)
      throw new ResourceError(resource, `${root}.variables[${taken}].name`, "Gatekeeper reserves this name");

    this.resource = resource;
    this.kind = crd.spec.names.kind;
    // Those that Gatekeeper's webhook is registered for.
    this.operations = operations.length > 0 ? operations : ["CREATE", "UPDATE"];
    this.failurePolicy = source.failurePolicy;
    this.parameters = new ParameterSchema(resource, crd.spec.validation);
    this.idleField = source.matchConditions ? `${root}.matchConditions` : undefined;
    this.expressions = new Expressions(resource, { hasParams: true, isLenient: true }, root);
    this.expressions.defineVariables(GIVEN_VARIABLES);
    this.expressions.defineVariables(source.variables);
    this.#conditions = this.expressions.conditions(source.matchCondition, "matchCondition");
    this.#validations = compileValidations(source.validations, this.expressions);
  }

  /** The violations, or else the condition that is false. */
  judge(evaluation: Evaluation, context: ValidateContext): Violation[] | Condition {
    const unmet = testConditions(this.#conditions, evaluation, context);
    if (unmet === true) return violationsOf(this.#validations, evaluation, context);
    return typeof unmet === "string" ? [{ message: unmet, isFailure: true }] : unmet;
  }
}
