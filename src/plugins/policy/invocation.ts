import { authorizerBindings, Evaluation, MATCH_COST_BUDGET, type Replay } from "../../cel/index.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import type { Binding, Param } from "./binding.ts";
import { describeUnmet, testConditions } from "./parts/conditions.ts";
import { requestFor, seenAs } from "./parts/request-view.ts";
import type { Policy } from "./policy.ts";

/** One policy, under one binding, with one param. */
export interface Invocation {
  readonly policy: Policy;
  readonly binding: Binding;
  readonly param: Param;
  readonly context: ValidateContext;
  /** The version of the resource that the policy asked for. */
  readonly version: string;
  readonly namespace: object | null;
  readonly replay: Replay;
}

/** A fresh budget and fresh variables, over the object as it is now. */
export function evaluationOf({ policy, param, context, version, namespace }: Invocation, budget?: number): Evaluation {
  const { usesAuthorizer, usesRequest } = policy.expressions;
  const authorize = usesAuthorizer && context.authorize;
  const { request } = context;
  const bindings = {
    object: seenAs(version, context.object, context),
    oldObject: seenAs(version, context.oldObject, context),
    params: param,
    namespaceObject: namespace,
    request: usesRequest ? requestFor(request, version) : null,
  };
  return new Evaluation(authorize ? { ...bindings, ...authorizerBindings(authorize, request) } : bindings, budget);
}

/** Whether every match condition holds. A string tells the failure of one. */
export function meetsConditions(invocation: Invocation): boolean | string {
  const { policy, context } = invocation;
  if (policy.conditions.length === 0) return true;
  // The API server gives conditions no namespaceObject.
  const evaluation = evaluationOf({ ...invocation, namespace: null }, MATCH_COST_BUDGET);
  const unmet = testConditions(policy.conditions, evaluation, context);
  if (typeof unmet !== "object") return unmet;
  context.conclude("skip");
  context.explain(describeUnmet(unmet));
  return false;
}
