import { type Dialect, Evaluation, Replay } from "../../cel/index.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { NAME_LABEL } from "../../kube/selector.ts";
import type { Conclusion, Phase } from "../../pipeline/events.ts";
import { isClusterScoped } from "../../pipeline/match/match.ts";
import { namespaceOf } from "../../pipeline/match/selectors.ts";
import type { Match, Plugin, ValidateContext } from "../../pipeline/plugin.ts";
import { POLICY_TRAITS } from "../../pipeline/traits.ts";
import { type Annotation, compileAnnotations } from "../policy/parts/annotations.ts";
import { type Condition, describeUnmet, testConditions } from "../policy/parts/conditions.ts";
import { Expressions } from "../policy/parts/expressions.ts";
import { type Matcher, matcherFor } from "../policy/parts/matching.ts";
import { requestFor, seenAs } from "../policy/parts/request-view.ts";
import type { Generated } from "./autogen.ts";
import { dialectFor } from "./dialect.ts";
import { type CompiledException, compileException, type Exception, excusesFrom, NO_ALLOWANCES } from "./exceptions.ts";
import { HOST, type Host } from "./libraries/host.ts";
import { refuseHopelessCalls, type Surroundings, scopesRead } from "./needs.ts";
import type { CommonSpec } from "./spec.ts";

/** The policy as it was written, or as autogen made it for some controllers. `Body` is what its kind adds. */
export interface Variant<Body> {
  readonly matcher: Matcher;
  readonly expressions: Expressions;
  readonly conditions: readonly Condition[];
  readonly annotations: readonly Annotation[];
  readonly body: Body;
}

/** One variant at work on one request. */
export interface Trial<Body> {
  readonly variant: Variant<Body>;
  readonly context: ValidateContext;
  /** The version of the resource that the policy asked for. */
  readonly version: string;
  readonly namespaceObject: object | null;
  /** For a policy that acts in both phases. */
  readonly phase: Phase | undefined;
}

export type Hook = (context: ValidateContext, phase?: Phase) => Awaitable<unknown>;

export interface Verdict {
  readonly conclusion: Conclusion;
  /** The violation, the failure, or why the policy did not apply. */
  readonly message?: string;
  /** The part of the spec that the message is about. */
  readonly field?: string;
  readonly annotations?: readonly (readonly [key: string, value: string])[];
  /** The object after the mutations. */
  readonly mutated?: KubeObject;
}

/** What all of Kyverno's kinds share: matching, autogen, exceptions, conditions, variables and the libraries. */
export abstract class KyvernoPolicy<Spec extends CommonSpec, Body> {
  /** With its namespace, if it has one. */
  readonly name: string;
  readonly spec: Spec;
  readonly #namespace: string;
  readonly #variants: readonly Variant<Body>[];
  readonly #exceptions: readonly CompiledException[];
  readonly #surroundings: Surroundings;
  readonly #usesNamespace: boolean;
  readonly #usesRequest: boolean;

  constructor(resource: KubeObject, spec: Spec, exceptions: readonly Exception[], surroundings: Surroundings) {
    const { name = "", namespace } = resource.metadata;
    this.#namespace = resource.kind.startsWith("Namespaced") ? namespace || "default" : "";
    this.name = this.#namespace ? `${this.#namespace}/${name}` : name;
    this.spec = spec;
    this.#surroundings = surroundings;
    const dialect = this.dialect(this.#namespace);
    this.#variants = [{ spec, templatePath: [] }, ...this.generate(spec)].map((generated) =>
      this.#compileVariant(generated, new Expressions(resource, dialect)),
    );
    this.#exceptions = exceptions.map((each) => compileException(each, new Expressions(each.resource, dialect)));

    const all = this.#allExpressions();
    for (const expressions of all) refuseHopelessCalls(expressions, this.#namespace, surroundings);
    this.#usesNamespace = all.some(({ usesNamespace }) => usesNamespace);
    this.#usesRequest = all.some(({ usesRequest }) => usesRequest);
  }

  // The constructor calls these three, so they use nothing of the instance.
  protected dialect(namespace: string): Dialect {
    return dialectFor(namespace);
  }
  protected abstract generate(spec: Spec): Generated<Spec>[];
  protected abstract compileBody(generated: Generated<Spec>, expressions: Expressions): Body;

  /** The policy's own work, once it is known to apply. It may be replayed, so it has no effects. */
  protected abstract judge(trial: Trial<Body>, evaluation: Evaluation): Verdict;
  /** Lets a violation, a failure or a change touch the request. */
  protected abstract act(trial: Trial<Body>, verdict: Verdict): void;
  protected abstract hooks(hook: Hook): Partial<Plugin>;

  toPlugin(): Plugin {
    return {
      name: this.name,
      traits: POLICY_TRAITS,
      match: this.#match(),
      // A policy that is only for audits is sent no request.
      reach: this.spec.evaluation.admission.enabled ? undefined : [],
      reads: this.#allExpressions().flatMap((each) => scopesRead(each, this.#namespace, this.#surroundings)),
      needsNamespace: this.#usesNamespace,
      failurePolicy: this.spec.failurePolicy,
      ...this.hooks((context, phase) => this.#run(context, phase)),
    };
  }

  #compileVariant(generated: Generated<Spec>, expressions: Expressions): Variant<Body> {
    const { matchConstraints, variables, matchConditions, auditAnnotations } = generated.spec;
    // Unlike the API server, Kyverno lets a mutating policy's conditions use its variables.
    expressions.defineVariables(variables);
    return {
      matcher: matcherFor(matchConstraints, expressions.resource, "spec.matchConstraints"),
      expressions,
      conditions: expressions.conditions(matchConditions),
      annotations: compileAnnotations(auditAnnotations, expressions),
      body: this.compileBody(generated, expressions),
    };
  }

  #allExpressions(): Expressions[] {
    return [...this.#variants, ...this.#exceptions].map(({ expressions }) => expressions);
  }

  /** The pipeline tests the selectors. Its rules are an outer bound of the variants'. */
  #match(): Match {
    const { matchPolicy, objectSelector, namespaceSelector } = this.spec.matchConstraints;
    const own = this.#namespace ? [{ key: NAME_LABEL, operator: "In", values: [this.#namespace] }] : [];
    return {
      rules: this.#variants.flatMap(({ matcher }) => matcher.resourceRules),
      matchPolicy,
      objectSelector,
      namespaceSelector: { ...namespaceSelector, matchExpressions: [...namespaceSelector.matchExpressions, ...own] },
    };
  }

  #run(context: ValidateContext, phase: Phase | undefined): Awaitable<unknown> {
    const { request, schemas } = context;
    const occasion = context.isAudit ? "background" : "admission";
    // A test tries the policy all the same.
    if (!this.spec.evaluation[occasion].enabled && !context.standIns) {
      return context.explain(`its evaluation.${occasion} is not enabled`);
    }
    const isOutside = isClusterScoped(request);
    if (this.#namespace && isOutside) return context.explain("a namespaced policy leaves out cluster-scoped objects");
    const named = this.#withName(context);
    for (const variant of this.#variants) {
      const version = variant.matcher.version(named, schemas);
      if (!version) continue;
      return after(this.#usesNamespace && !isOutside ? namespaceOf(context) : null, (namespaceObject) =>
        this.#try({ variant, context, version, namespaceObject, phase }),
      );
    }
    return context.explain("its resource rules leave the request out");
  }

  /** An object that has no name yet counts as having any listed name that its `generateName` starts with. */
  #withName({ request, object }: ValidateContext): RequestInfo {
    const prefix = request.name === "" && object?.metadata?.generateName;
    if (!prefix) return request;
    const { resourceRules, excludeResourceRules } = this.spec.matchConstraints;
    const listed = [...excludeResourceRules, ...resourceRules].flatMap(({ resourceNames }) => resourceNames);
    const name = listed.find((each) => prefix.startsWith(each));
    return name ? { ...request, name } : request;
  }

  #try(trial: Trial<Body>): Awaitable<void> {
    const { context } = trial;
    const pending = new Replay(context.deadline).run(() => this.#evaluate(trial));
    return after(pending, (verdict) => {
      const { conclusion, message, annotations } = verdict;
      context.conclude(conclusion);
      if (annotations) for (const [key, value] of annotations) context.audit(key, value);
      if (conclusion === "fail" || conclusion === "error" || verdict.mutated) this.act(trial, verdict);
      else if (message) context.explain(message);
    });
  }

  #evaluate(trial: Trial<Body>): Verdict {
    const { context, variant } = trial;
    const evaluation = new Evaluation(this.#bindings(trial));
    if (this.#exceptions.length > 0) {
      const { exemption, allowances, failure } = excusesFrom(this.#exceptions, evaluation, context);
      if (exemption) {
        return { conclusion: exemption.spec.reportResult, message: `the PolicyException '${exemption.name}' applies` };
      }
      if (failure && this.spec.failurePolicy === "Fail") return { conclusion: "error", message: failure };
      evaluation.bindings = { ...evaluation.bindings, exceptions: allowances };
    }
    const unmet = testConditions(variant.conditions, evaluation, context);
    if (unmet === true) return this.judge(trial, evaluation);
    if (typeof unmet !== "string") return { conclusion: "skip", message: describeUnmet(unmet) };
    return { conclusion: this.spec.failurePolicy === "Ignore" ? "skip" : "error", message: unmet };
  }

  #bindings({ context, version, namespaceObject }: Trial<Body>): Evaluation["bindings"] {
    const object = seenAs(version, context.object, context);
    const oldObject = seenAs(version, context.oldObject, context);
    const request = this.#usesRequest ? { ...requestFor(context.request, version), object, oldObject } : null;
    const host: Host = { context, namespace: this.#namespace, entries: this.#surroundings.entries, randomCount: 0 };
    return { object, oldObject, request, namespaceObject, exceptions: NO_ALLOWANCES, [HOST]: host };
  }
}
