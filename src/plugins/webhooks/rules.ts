import { type GroupVersionKind, parseKindName } from "../../kube/objects.ts";
import type { Operation } from "../../kube/request.ts";
import type { Phase } from "../../pipeline/events.ts";
import { operationsOf, subResourcesOf } from "../../pipeline/match/match.ts";
import { destinationOf } from "../../pipeline/match/subresources.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import type { Match, ResourceRule } from "../../pipeline/plugin.ts";
import type { Schemas } from "../../schema/schemas.ts";

/** The rules that a webhook registration needs for the API server to send all that the loaded hooks match. */
export function registrationRules({ webhook, environment }: Pipeline, phase: Phase): ResourceRule[] {
  const rules = webhook[phase].steps.flatMap(({ plugin }) => rulesFor(plugin.match ?? {}, phase, environment.schemas));
  const byText = new Map(rules.map((rule) => [JSON.stringify(rule), rule]));
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule);
}

export function rulesFor(match: Match, phase: Phase, schemas: Schemas): ResourceRule[] {
  if (match.rules) {
    return match.rules.map(({ apiGroups, apiVersions, resources, operations, scope = "*" }) => ({
      apiGroups,
      apiVersions,
      resources,
      operations,
      scope,
    }));
  }
  // Every kind includes Pods, whose defaults differ.
  return (match.kinds ?? ["*/*/*", "v1/Pod"]).flatMap((name) =>
    rulesForKind(match, phase, parseKindName(name), schemas),
  );
}

function rulesForKind(match: Match, phase: Phase, named: GroupVersionKind, schemas: Schemas): ResourceRule[] {
  const { group, version, kind } = named;
  const operations = operationsOf(match, phase, named);
  const destination = destinationOf(named);
  if (destination) {
    const parent = destination.parent ?? { group: "*", version: "*", resource: "*" };
    const paths = [`${parent.resource}/${destination.subResource}`];
    // A Binding has a resource of its own as well, which binds a Pod just the same.
    if (kind === "Binding") paths.push("bindings");
    return paths.map((path) => ruleOf(parent.group, parent.version, path, operations));
  }

  // Without the CRD the plural is unknown, and a wrong guess would be a hole: ask for the whole group.
  const resource = schemas.all().find((each) => each.group === group && each.kind === kind)?.resource ?? "*";
  const bySubResource = new Map<string, Operation[]>();
  for (const operation of operations) {
    for (const sub of subResourcesOf(match, phase, named, operation)) {
      bySubResource.set(sub, [...(bySubResource.get(sub) ?? []), operation]);
    }
  }
  return [...bySubResource].map(([sub, own]) => ruleOf(group, version, sub ? `${resource}/${sub}` : resource, own));
}

function ruleOf(group: string, version: string, path: string, operations: readonly Operation[]): ResourceRule {
  return { apiGroups: [group], apiVersions: [version], resources: [path], operations, scope: "*" };
}
