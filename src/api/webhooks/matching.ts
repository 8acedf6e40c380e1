import type { MutatingWebhook } from "../../../schemas/types/admissionregistration-v1.ts";
import { authorizerBindings, Evaluation, MATCH_COST_BUDGET, Replay } from "../../cel/index.ts";
import { apiVersionUnder } from "../../kinds/conversion.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import type { Subjects } from "../../pipeline/hooks/run.ts";
import { remember } from "../../pipeline/load/compile-cache.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { type Condition, testConditions } from "../../plugins/policy/parts/conditions.ts";
import { Expressions } from "../../plugins/policy/parts/expressions.ts";
import { Matcher } from "../../plugins/policy/parts/matching.ts";
import { requestFor } from "../../plugins/policy/parts/request-view.ts";
import type { MatchSpec } from "../../plugins/policy/parts/spec.ts";
import type { Cluster } from "../cluster.ts";
import { forbidden } from "../errors.ts";
import { storageKeyOf } from "../registry/traits.ts";
import { convert } from "../registry/versions.ts";

/** One webhook of a stored configuration. A validating one only lacks `reinvocationPolicy`. */
export interface Hook {
  readonly spec: MutatingWebhook;
  readonly matcher: Matcher;
  readonly conditions: readonly Condition[];
}

/** In the order in which they are called, leaving out those that have no rules and so match nothing. */
export function hooksIn(configurations: readonly KubeObject[]): Hook[] {
  return configurations
    .flatMap((configuration) => remember(configuration, "webhooks", [], () => compile(configuration)))
    .filter(({ spec }) => spec.rules);
}

function compile(configuration: KubeObject): Hook[] {
  return ((configuration.webhooks ?? []) as MutatingWebhook[]).map((spec, index) => {
    const field = `webhooks[${index}]`;
    const resourceRules = (spec.rules ?? []).map((rule) => ({ ...rule, resourceNames: [] }));
    const match = { ...spec, resourceRules, excludeResourceRules: [] } as unknown as MatchSpec;
    const expressions = new Expressions(configuration, { hasParams: false }, field);
    return {
      spec,
      matcher: new Matcher(match, configuration, field),
      conditions: expressions.conditions(spec.matchConditions ?? []),
    };
  });
}

/** The request as a webhook gets it, in the version that it registered for. Nothing if it is not to be called. */
export async function viewFor(cluster: Cluster, hook: Hook, context: ValidateContext): Promise<Subjects | undefined> {
  const { object, oldObject, schemas } = context;
  const takesOwn = hook.spec.matchPolicy === "Exact" || hook.matcher.version(context.request, schemas);
  const request = takesOwn ? context.request : inOtherGroup(context.request);
  const version = hook.matcher.version(request, schemas);
  if (!version || (await hook.matcher.mismatch(context))) return undefined;

  const apiVersion = apiVersionUnder(request, version);
  const view = {
    request: requestFor(request, version) as RequestInfo,
    object: object && (await convert(cluster, object as KubeObject, apiVersion)),
    oldObject: oldObject && (await convert(cluster, oldObject as KubeObject, apiVersion)),
  };
  return hook.conditions.length === 0 || (await meetsConditions(hook, view, context)) ? view : undefined;
}

/** Events alone are served in two groups, which are equivalent as versions are. */
function inOtherGroup(request: RequestInfo): RequestInfo {
  const { kind, resource } = request;
  if (storageKeyOf(resource) !== "events") return request;
  const group = resource.group ? "" : "events.k8s.io";
  return { ...request, kind: { ...kind, group }, resource: { ...resource, group } };
}

async function meetsConditions(hook: Hook, view: Subjects, context: ValidateContext): Promise<boolean> {
  const { request, authorize, deadline } = context;
  const bindings = {
    request: view.request,
    object: view.object ?? null,
    oldObject: view.oldObject ?? null,
    namespaceObject: null,
    ...(authorize && authorizerBindings(authorize, request)),
  };
  const outcome = await new Replay(deadline).run(() =>
    testConditions(hook.conditions, new Evaluation(bindings, MATCH_COST_BUDGET), context),
  );
  if (typeof outcome !== "string" || hook.spec.failurePolicy === "Ignore") return outcome === true;
  throw forbidden(request.resource, request.name, `a match condition of the webhook "${hook.spec.name}": ${outcome}`);
}
