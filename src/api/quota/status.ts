import type { ResourceQuotaStatus } from "../../../schemas/types/core-v1.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Cluster } from "../cluster.ts";
import { storageKeyOf } from "../registry/traits.ts";
import { isInScope, type Quota } from "./scopes.ts";
import { resourceLimitedBy, type Usage, usageOf, ZERO } from "./usage.ts";

/** The status that a quota should have now, counted afresh. A name that nothing can use up gets no entry in `used`. */
export function quotaStatusOf(cluster: Cluster, given: KubeObject): ResourceQuotaStatus {
  const quota = given as Quota;
  const { hard } = quota.spec;
  const totals: Usage = new Map();
  for (const resource of new Set(Object.keys(hard ?? {}).map(resourceLimitedBy))) {
    if (!resource || !isCountable(cluster, resource)) continue;
    const names = namesLimiting(resource, hard);
    for (const name of names) totals.set(name, ZERO);
    for (const object of cluster.storage.list(resource, quota.metadata.namespace)) {
      if (!isInScope(quota, resource, object, cluster.server)) continue;
      const usage = usageOf(resource, object, cluster.server.now());
      for (const name of names) totals.set(name, (totals.get(name) ?? ZERO).add(usage.get(name) ?? ZERO));
    }
  }
  const used = Object.fromEntries([...totals].map(([name, total]) => [name, total.toString()]));
  return { ...(hard && { hard }), ...(totals.size > 0 && { used }) };
}

/** Those of a quota's names that objects of this resource use up. */
export function namesLimiting(resource: string, hard: object | undefined): string[] {
  return Object.keys(hard ?? {}).filter((name) => resourceLimitedBy(name) === resource);
}

function isCountable({ schemas, server }: Cluster, resource: string): boolean {
  const kind = schemas.all().find((each) => storageKeyOf(each) === resource && server.serves(each));
  return resource !== "events" && kind !== undefined && kind.namespaced && kind.verbs.includes("watch");
}
