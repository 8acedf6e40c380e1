import { equal } from "../../kube/json.ts";
import { type GroupVersionKind, isNamespaces, type KubeObject, parseKindName } from "../../kube/objects.ts";
import type { Operation, RequestInfo } from "../../kube/request.ts";
import type { Phase } from "../events.ts";
import type { Match, ResourceRule } from "../plugin.ts";
import { destinationOf } from "./subresources.ts";

/** Why a match leaves a request out, or `undefined` if it takes it. Reads only what `routeOf` gives. */
export function mismatch(match: Match, phase: Phase, request: RequestInfo): string | undefined {
  const { operation, subResource, kind } = request;
  if (phase === "mutate" && operation === "DELETE") return "a DELETE has no object to mutate";
  if (match.rules) {
    const version = match.matchPolicy === "Equivalent" ? undefined : request.resource.version;
    return match.rules.some((rule) => ruleMatches(rule, request, version)) ? undefined : "no rule matches the request";
  }
  if (match.kinds && !match.kinds.some((name) => isKind(name, request))) return `it does not match ${kind.kind}`;

  if (!operationsOf(match, phase, kind).includes(operation)) return `it does not match ${operation}`;
  const subResources = subResourcesOf(match, phase, kind, operation);
  if (listed(subResources, subResource)) return undefined;
  return subResource ? `it does not match the subresource ${subResource}` : "it matches only subresources";
}

/** Requests that agree in all of these match the same plugins. */
export function routeOf(request: RequestInfo): readonly unknown[] {
  const { operation, kind, resource, subResource } = request;
  const { group, version } = resource;
  return [
    operation,
    subResource,
    isClusterScoped(request),
    kind.group,
    kind.version,
    kind.kind,
    group,
    version,
    resource.resource,
  ];
}

export function operationsOf(match: Match, phase: Phase, kind: GroupVersionKind): readonly Operation[] {
  if (match.operations) return match.operations;
  // Whoever names PodExecOptions or Eviction means the one request that it is sent in.
  const destination = match.kinds && destinationOf(kind);
  if (destination) return [destination.operation];
  // Most of a Pod's spec is immutable: patching it on UPDATE would block labelling and clean-up.
  return phase === "mutate" && isPod(kind) ? ["CREATE"] : ["CREATE", "UPDATE"];
}

export function subResourcesOf(
  match: Match,
  phase: Phase,
  kind: GroupVersionKind,
  operation: Operation,
): readonly string[] {
  if (match.subResources) return match.subResources;
  if (operation === "CONNECT" || (match.kinds && destinationOf(kind))) return ["*"];
  // `kubectl debug` adds a container through this subresource.
  return phase === "validate" && isPod(kind) ? ["", "ephemeralcontainers"] : [""];
}

function isPod({ group, kind }: GroupVersionKind): boolean {
  return kind === "Pod" && group === "";
}

/** Whether a rule takes the request as if it were made to `version`, or to any version. */
export function ruleMatches(rule: ResourceRule, request: RequestInfo, version: string | undefined): boolean {
  const { scope = "*" } = rule;
  return (
    listed(rule.operations, request.operation) &&
    listed(rule.apiGroups, request.resource.group) &&
    (version === undefined || listed(rule.apiVersions, version)) &&
    (scope === "*" || (scope === "Cluster") === isClusterScoped(request)) &&
    namesResource(rule.resources, request)
  );
}

function namesResource(entries: readonly string[], request: RequestInfo): boolean {
  for (const entry of entries) if (isResource(entry, request)) return true;
  return false;
}

function isResource(entry: string, { resource: { resource }, subResource }: RequestInfo): boolean {
  if (!entry.includes("/")) return subResource === "" && (entry === resource || entry === "*");
  const [main, sub] = entry.split("/");
  return (main === resource || main === "*") && (sub === subResource || sub === "*");
}

export function isClusterScoped(request: RequestInfo): boolean {
  return request.namespace === "" || isNamespaces(request.resource);
}

/** Refusing such an update for an old violation would leave an object terminating, or a Job unfinished, for ever. */
export function onlyRemovesFinalizers(object: KubeObject | undefined, old: KubeObject | undefined): boolean {
  if (!object?.metadata || !old?.metadata?.finalizers) return false;
  const before = old.metadata.finalizers;
  const remaining = object.metadata.finalizers ?? [];
  if (remaining.length >= before.length || !remaining.every((name) => before.includes(name))) return false;
  // The server keeps these itself, and on a PUT it fills some of them only after the mutators have run.
  const { finalizers, managedFields, resourceVersion, generation, uid, creationTimestamp } = old.metadata;
  const { deletionTimestamp, deletionGracePeriodSeconds } = old.metadata;
  const kept = { finalizers, managedFields, resourceVersion, generation, uid, creationTimestamp };
  return equal(
    { ...object, metadata: { ...object.metadata, ...kept, deletionTimestamp, deletionGracePeriodSeconds } },
    old,
  );
}

/** `name` is `apiVersion/Kind`, whose version may be `*`. */
export function isKind(name: string, { kind: actual }: RequestInfo): boolean {
  const { group, version, kind } = parseKindName(name);
  return kind === actual.kind && group === actual.group && (version === "*" || version === actual.version);
}

function listed(entries: readonly string[], value: string): boolean {
  return entries.includes(value) || entries.includes("*");
}
