import type { KubeObject } from "../../kube/objects.ts";
import { isPodLevelResource } from "../../kube/pods.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import type { Call } from "../cluster.ts";
import { forbidden } from "../errors.ts";
import { namespaceOf } from "../registry/stored.ts";
import { storageKeyOf } from "../registry/traits.ts";
import { isInScope, type Quota } from "./scopes.ts";
import { namesLimiting } from "./status.ts";
import { type Pod, type Usage, usageOf, ZERO } from "./usage.ts";

/**
 * The admission plugin ResourceQuota. Gives the quotas whose usage a write raises, with their new status, or throws if
 * one has no room. Store them with the object, and await nothing in between: then no two writes can take the same room.
 */
export function chargedQuotas(call: Call, object: KubeObject, old: KubeObject | undefined): Quota[] {
  const { cluster, kind, request } = call;
  const [namespace, resource] = [namespaceOf(call), storageKeyOf(kind)];
  const isCharged = namespace && resource !== "events" && (!request.subresource || request.subresource === "resize");
  const quotas = isCharged ? (cluster.storage.list("resourcequotas", namespace) as Quota[]) : [];

  return quotas.flatMap((quota) => {
    const names = namesLimiting(resource, quota.status?.hard);
    const usageIn = (each: KubeObject | undefined): Usage | undefined =>
      each && isInScope(quota, resource, each, cluster.server)
        ? usageOf(resource, each, cluster.server.now())
        : undefined;
    const usage = names.length > 0 && usageIn(object);
    if (!usage) return [];
    const increase = increaseOf(names, usage, usageIn(old));
    if (old && increase.size === 0) return [];

    const problem =
      (resource === "pods" && unstated(quota, names, object as Pod)) || lackOfRoom(quota, names, increase);
    if (problem) throw forbidden(kind, object.metadata.name ?? "", problem);
    return increase.size > 0 ? [charged(quota, increase)] : [];
  });
}

/** What a write frees is left for the controller to give back. */
function increaseOf(names: readonly string[], usage: Usage, before: Usage | undefined): Usage {
  const changes = names.map((name) => [name, (usage.get(name) ?? ZERO).subtract(before?.get(name) ?? ZERO)] as const);
  return new Map(changes.filter(([, change]) => change.sign > 0));
}

// Controllers and people's scripts match the first words of these problems, so they are the server's own.

/** Under a limit on CPU or memory, each container must say what it takes, unless the Pod does as a whole. */
function unstated({ metadata }: Quota, names: readonly string[], { spec }: Pod): string | undefined {
  if (Object.keys({ ...spec.resources?.requests, ...spec.resources?.limits }).some(isPodLevelResource))
    return undefined;
  const containers = [...spec.containers, ...(spec.initContainers ?? [])];
  const gaps = names.toSorted().flatMap((name) => {
    const [, side = "requests", what] = /^(?:(requests|limits)\.)?(cpu|memory)$/.exec(name) ?? [];
    const silent = what ? containers.filter(({ resources }) => !resources?.[side as "requests"]?.[what]) : [];
    return silent.length > 0 ? `${name} for: ${silent.map((container) => container.name).sort()}` : [];
  });
  return gaps.length > 0 ? `failed quota: ${metadata.name}: must specify ${gaps.join("; ")}` : undefined;
}

function lackOfRoom({ metadata, status }: Quota, names: readonly string[], increase: Usage): string | undefined {
  const { hard = {}, used = {} } = status ?? {};
  if (names.some((name) => !used[name])) return `status unknown for quota: ${metadata.name}, resources: ${names}`;

  const exceeded = [...increase]
    .filter(([name, amount]) => quantityOf(used[name]).add(amount).compare(quantityOf(hard[name])) > 0)
    .map(([name]) => name)
    .sort();
  if (exceeded.length === 0) return undefined;
  const show = (amountOf: (name: string) => unknown): string[] => exceeded.map((name) => `${name}=${amountOf(name)}`);
  const [asked, taken, most] = [
    show((name) => increase.get(name)),
    show((name) => used[name]),
    show((name) => hard[name]),
  ];
  return `exceeded quota: ${metadata.name}, requested: ${asked}, used: ${taken}, limited: ${most}`;
}

function charged(quota: Quota, increase: Usage): Quota {
  const used = { ...quota.status?.used };
  for (const [name, amount] of increase) used[name] = quantityOf(used[name]).add(amount).toString();
  return { ...quota, status: { ...quota.status, used } };
}
