import {
  authorizerBindings,
  CelError,
  Evaluation,
  MATCH_COST_BUDGET,
  type Program,
  type Replay,
} from "../../cel/index.ts";
import { apiVersionUnder, converted } from "../../kinds/conversion.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import type { Binding, Param } from "./binding.ts";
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
export function evaluationOf(invocation: Invocation, budget?: number): Evaluation {
  const { policy, param, context, version, namespace } = invocation;
  const authorize = policy.usesAuthorizer && context.authorize;
  const { request } = context;
  const view = (object: unknown): KubeObject | null => {
    if (!object) return null;
    return version === request.resource.version
      ? (object as KubeObject)
      : converted(object as KubeObject, apiVersionUnder(request, version));
  };
  const bindings = {
    object: view(context.object),
    oldObject: view(context.oldObject),
    params: param,
    namespaceObject: namespace,
    request: policy.usesRequest ? requestFor(request, version) : null,
  };
  const all = authorize ? { ...bindings, ...authorizerBindings(authorize, request) } : bindings;
  return new Evaluation(all as Evaluation["bindings"], budget);
}

/** Whether every match condition holds. One that is false outweighs any that fails; else a string tells the failure. */
export function meetsConditions(invocation: Invocation): boolean | string {
  const { conditions, spec } = invocation.policy;
  if (conditions.length === 0) return true;
  // The API server gives conditions no namespaceObject.
  const evaluation = evaluationOf({ ...invocation, namespace: null }, MATCH_COST_BUDGET);
  let failure: string | undefined;
  for (const [index, condition] of conditions.entries()) {
    const result = evaluation.evaluate(condition);
    if (result instanceof CelError) failure ??= describeFailure(condition, result, invocation.context);
    else if (result === false) {
      invocation.context.explain(`the match condition '${spec.matchConditions[index]?.name}' is false`);
      return false;
    }
  }
  return failure ?? true;
}

export function describeFailure({ source }: Program, { message }: CelError, context: ValidateContext): string {
  return `expression '${source}' resulted in error: ${context.errorText(message)}`;
}

/** Under `failurePolicy: Ignore` a failure changes nothing, but it leaves a trace. */
export function ignore(context: ValidateContext, problem: string): void {
  context.explain(`ignored: ${problem}`);
  context.audit("failed-open", "an expression or lookup failed, and the failure policy is Ignore");
}

/** As the API server serialises it, without the strings that are empty. */
function requestFor(request: RequestInfo, version: string): object {
  const { kind, resource } = request;
  const fields = Object.entries({ ...request, options: request.options ?? null }).filter(([, value]) => value !== "");
  const keepsKind = kind.group !== resource.group || kind.version !== resource.version;
  return {
    ...Object.fromEntries(fields),
    kind: keepsKind ? kind : { ...kind, version },
    resource: { ...resource, version },
  };
}
