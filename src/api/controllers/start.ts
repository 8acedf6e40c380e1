import * as v from "valibot";
import { fields, flag } from "../../options/shapes.ts";
import { noticeEvent, type Observer } from "../../pipeline/events.ts";
import type { Cluster } from "../cluster.ts";
import { seed } from "../seed.ts";
import type { Change } from "../storage/history.ts";
import { MANAGER } from "./account.ts";
import { roleAggregation } from "./aggregation.ts";
import type { Controller } from "./controller.ts";
import { Dependents } from "./dependents.ts";
import { GarbageCollector } from "./garbage-collector.ts";
import { Loop } from "./loop.ts";
import { namespaceDeletion } from "./namespaces.ts";
import { quotaUsage } from "./quotas.ts";
import { defaultAccounts, missingAccounts } from "./service-accounts.ts";
import { claimProtection, volumeProtection } from "./volumes.ts";

export interface ControllerOptions {
  /**
   * Garbage collection, namespace deletion, default ServiceAccounts, role aggregation, quota usage and volume
   * protection. They run unless this is false.
   */
  readonly controllers?: boolean;
  /** Deployments, ReplicaSets, StatefulSets, DaemonSets and Jobs make their Pods, and a pretend node runs them. */
  readonly workloads?: boolean;
}

export function controllerShape(): v.GenericSchema {
  return fields({ controllers: v.optional(flag()), workloads: v.optional(flag()) });
}

/** Resolves once the controllers have seen to all that the cluster was given. */
export async function startControllers(
  cluster: Cluster,
  { controllers = true, workloads, observe }: ControllerOptions & { readonly observe?: Observer },
): Promise<Loop> {
  const { storage } = cluster;
  const dependents = new Dependents();
  const running: Controller<never>[] = [];
  if (controllers) {
    await seed(cluster, missingAccounts(cluster), MANAGER);
    running.push(
      new GarbageCollector(cluster, dependents),
      namespaceDeletion(cluster),
      defaultAccounts(cluster),
      roleAggregation(cluster),
      quotaUsage(cluster),
      claimProtection(cluster),
      volumeProtection(cluster),
    );
  }
  if (workloads) running.push(...(await (await import("../workloads/start.ts")).startWorkloads(cluster, dependents)));

  const loop = new Loop(cluster, running as Controller[], (resource, message) =>
    observe?.(noticeEvent({ resource, message })),
  );
  if (running.length === 0) return loop;
  const follow = (change: Change): void => {
    dependents.follow(change);
    loop.follow(change);
  };
  for (const resource of storage.resources()) {
    for (const object of storage.list(resource))
      follow({ version: storage.version, resource, object, previous: undefined });
  }
  storage.subscribe(follow);
  await loop.settle();
  return loop;
}
