import { Evaluation, Replay } from "../../cel/index.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import { dnsLabelFault } from "../../kube/names.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";
import { compileSelector, NAME_LABEL, type Requirement } from "../../kube/selector.ts";
import { messageOf } from "../../kube/status.ts";
import type { Severity } from "../../pipeline/findings.ts";
import { isClusterScoped } from "../../pipeline/match/match.ts";
import { namespaceOf } from "../../pipeline/match/selectors.ts";
import type { Match, Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import { POLICY_TRAITS } from "../../pipeline/traits.ts";
import type { Schemas } from "../../schema/schemas.ts";
import { describeUnmet } from "../policy/parts/conditions.ts";
import { ignore } from "../policy/parts/failures.ts";
import { requestFor } from "../policy/parts/request-view.ts";
import { readSpec } from "../policy/parts/spec.ts";
import { severityOf, type Violation } from "../policy/parts/validations.ts";
import { mismatch, rulesFor } from "./match.ts";
import { CONSTRAINT, type ConstraintMatch, type ConstraintSpec } from "./spec.ts";
import type { Template } from "./template.ts";

const ACTIONS = { deny: "Deny", warn: "Warn", dryrun: "Audit" };

/** Postern stands in for Gatekeeper's webhook, and for the policies that it generates for the API server. */
const ADMISSION_POINTS = ["*", "validation.gatekeeper.sh", "vap.k8s.io"];

export class Constraint {
  readonly #name: string;
  readonly #template: Template;
  readonly #match: ConstraintMatch;
  readonly #severity: Severity;
  /** The constraint, with its parameters' defaults. */
  readonly #params: object;

  /** `excludedEverywhere` are the namespaces that Gatekeeper's Config keeps from its webhook. */
  constructor(resource: KubeObject, template: Template, excludedEverywhere: readonly string[]) {
    const spec = readSpec(CONSTRAINT, resource);
    const { match } = spec;
    for (const key of ["labelSelector", "namespaceSelector"] as const) {
      try {
        compileSelector(match[key]);
      } catch (error) {
        throw new ResourceError(resource, `spec.match.${key}`, messageOf(error));
      }
    }
    this.#name = resource.metadata.name as string;
    this.#template = template;
    this.#match = { ...match, excludedNamespaces: [...match.excludedNamespaces, ...excludedEverywhere] };
    this.#severity = severityOf(actionsAtAdmission(spec, resource).map((action) => ACTIONS[action]));
    const parameters = template.parameters.read(resource, spec.parameters);
    this.#params = { ...resource, spec: { ...(resource.spec as object), parameters } };
  }

  /** It is only for the objects that Gatekeeper expands from others. */
  get isIdle(): boolean {
    return this.#match.source === "Generated";
  }

  toPlugin(schemas: Schemas): Plugin {
    const { failurePolicy, expressions } = this.#template;
    return {
      name: this.#name,
      traits: POLICY_TRAITS,
      match: this.#outerBound(schemas),
      needsNamespace: expressions.usesNamespace,
      // A constraint that cannot deny does not do so by failing either.
      failurePolicy: this.#severity === "error" ? failurePolicy : "Ignore",
      validate: (context) => this.#validate(context as ValidateContext),
    };
  }

  #outerBound(schemas: Schemas): Match {
    const { labelSelector, namespaceSelector } = this.#match;
    return {
      rules: rulesFor(this.#match, this.#template.operations, schemas),
      objectSelector: labelSelector,
      namespaceSelector: {
        ...namespaceSelector,
        matchExpressions: [...namespaceSelector.matchExpressions, ...byName(this.#match)],
      },
    };
  }

  #validate(context: ValidateContext): Awaitable<void> {
    const reason = mismatch(this.#match, context);
    if (reason) return context.explain(reason);
    const wantsNamespace = this.#template.expressions.usesNamespace && !isClusterScoped(context.request);
    return after(wantsNamespace ? namespaceOf(context) : null, (namespace) => this.#judge(context, namespace));
  }

  #judge(context: ValidateContext, namespaceObject: object | null): Awaitable<void> {
    const { object = null, oldObject = null, request } = context;
    const view = this.#template.expressions.usesRequest ? requestFor(request, request.resource.version) : null;
    const bindings = { object, oldObject, params: this.#params, namespaceObject, request: view };
    const pending = new Replay(context.deadline).run(() => this.#template.judge(new Evaluation(bindings), context));
    return after(pending, (found) => {
      context.conclude(Array.isArray(found) ? "pass" : "skip");
      if (!Array.isArray(found)) context.explain(describeUnmet(found));
      else for (const violation of found) this.#act(context, violation);
    });
  }

  #act(context: ValidateContext, { index, message, isFailure }: Violation): void {
    const { failurePolicy, expressions } = this.#template;
    context.conclude(isFailure ? "error" : "fail");
    if (isFailure && failurePolicy === "Ignore") {
      ignore(context, message);
      return;
    }
    const source = index === undefined ? undefined : expressions.sourceAt(`validations[${index}]`);
    context.report(this.#severity, message, { source, preamble: `[${this.#name}] ` });
    if (this.#severity === "audit") context.audit("violation", message);
  }
}

/** With these in the registration, the namespaces that a constraint leaves out do not depend on the webhook's being up. */
function byName({ namespaces, excludedNamespaces }: ConstraintMatch): Requirement[] {
  const isName = (glob: string): boolean => !dnsLabelFault(glob);
  return [
    { key: NAME_LABEL, operator: "In", values: namespaces.every(isName) ? namespaces : [] },
    { key: NAME_LABEL, operator: "NotIn", values: excludedNamespaces.filter(isName) },
  ].filter(({ values }) => values.length > 0);
}

/** None if the constraint is scoped to other points, such as Gatekeeper's audit. Its violations are then only recorded. */
function actionsAtAdmission(
  { enforcementAction, scopedEnforcementActions }: ConstraintSpec,
  resource: KubeObject,
): (keyof typeof ACTIONS)[] {
  if (enforcementAction !== "scoped") return [enforcementAction];
  if (scopedEnforcementActions.length === 0) {
    throw new ResourceError(resource, "spec.scopedEnforcementActions", "must be set when enforcementAction is scoped");
  }
  return scopedEnforcementActions
    .filter(({ enforcementPoints }) => enforcementPoints.some(({ name }) => ADMISSION_POINTS.includes(name)))
    .map(({ action }) => action);
}
