import { parseKindName } from "../kube/objects.ts";
import type { Schemas } from "../schema/schemas.ts";
import type { Phase } from "./events.ts";
import { defaultOperations, defaultSubResources, OF_PODS } from "./match.ts";
import type { Match, ResourceRule } from "./plugin.ts";
import type { Pipeline } from "./run.ts";

/** The rules that a webhook registration needs for the API server to send all that the loaded hooks match. */
export function registrationRules({ webhook, environment }: Pipeline, phase: Phase): ResourceRule[] {
  const rules = webhook[phase].steps.flatMap(({ plugin }) => rulesFor(plugin.match ?? {}, phase, environment.schemas));
  const byText = new Map(rules.map((rule) => [JSON.stringify(rule), rule]));
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule);
}

function rulesFor(match: Match, phase: Phase, schemas: Schemas): ResourceRule[] {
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
  return (match.kinds ?? ["*/*/*", "v1/Pod"]).flatMap((name) => {
    const { group, version, kind } = parseKindName(name);
    const isPod = kind === "Pod" && group === "";
    const operations = match.operations ?? defaultOperations(phase, isPod);
    const subResources = match.subResources ?? defaultSubResources(phase, isPod);
    const rule = (apiGroup: string, apiVersion: string, resource: string, subs: readonly string[]): ResourceRule[] =>
      subs.map((sub) => ({
        apiGroups: [apiGroup],
        apiVersions: [apiVersion],
        resources: [sub ? `${resource}/${sub}` : resource],
        operations,
        scope: "*",
      }));

    const ofPods = group === "" || group === "policy" ? OF_PODS[kind] : undefined;
    if (ofPods) return rule("", "v1", "pods", [ofPods]);
    if (group === "autoscaling" && kind === "Scale") return rule("*", "*", "*", ["scale"]);
    // Without the CRD the plural is unknown, and a wrong guess would be a hole: ask for the whole group.
    const resource = schemas.all().find((each) => each.group === group && each.kind === kind)?.resource ?? "*";
    return rule(group, version, resource, subResources);
  });
}
