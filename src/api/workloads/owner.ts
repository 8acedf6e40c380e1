import { revisionHash } from "../../kinds/workloads/children/owned.ts";
import { equal } from "../../kube/json.ts";
import type { Kinds, ObjectHeader } from "../../kube/objects.ts";
import { messageOf } from "../../kube/status.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { Cluster } from "../cluster.ts";
import { Account } from "../controllers/account.ts";
import { type Controller, changedIn, type Key } from "../controllers/controller.ts";
import type { Dependents } from "../controllers/dependents.ts";
import { hasCondition } from "../registry/conditions.ts";
import type { Change } from "../storage/history.ts";

export type Pod = Kinds["v1/Pod"];

/** Of one workload. Its count of replicas can be two thousand million. */
const MOST_PODS = 1000;

/** What the controllers of the five workloads share. */
export abstract class Owner<T extends ObjectHeader & { status?: object }> implements Controller<T> {
  protected readonly cluster: Cluster;
  protected readonly account: Account;
  readonly #component: string;
  readonly #dependents: Dependents;
  protected abstract readonly kind: T["kind"];
  protected abstract readonly resource: string;

  constructor(cluster: Cluster, dependents: Dependents, account: string) {
    this.cluster = cluster;
    this.account = new Account(cluster, account);
    this.#component = account;
    this.#dependents = dependents;
  }

  /** Takes one step. Its writes bring about the next turn. */
  protected abstract advance(owner: T): Promise<unknown>;

  protected abstract statusOf(owner: T): object;

  affectedBy(change: Change): Key[] {
    const owners = [change.previous, change.object].flatMap((child) => {
      const owner = child?.metadata.ownerReferences?.find(({ controller, kind }) => controller && kind === this.kind);
      return owner ? { resource: this.resource, namespace: child?.metadata.namespace ?? "", name: owner.name } : [];
    });
    return [...changedIn(this.resource, change), ...owners];
  }

  async reconcile(owner: T): Promise<void> {
    const { namespace = "", name = "", deletionTimestamp } = owner.metadata;
    const { storage } = this.cluster;
    if (deletionTimestamp || storage.get("namespaces", "", namespace)?.metadata.deletionTimestamp) return;
    // The status goes first, as it must be right even if the step is refused.
    const status = this.statusOf(owner);
    if (!equal(withoutZeros(status), withoutZeros(owner.status))) await this.account.setStatus(owner, status);
    const current = storage.get(this.resource, namespace, name);
    if (current?.metadata.generation === owner.metadata.generation) await this.advance(current as unknown as T);
  }

  /** The Event that `kubectl describe` shows. */
  async report({ apiVersion, kind, metadata: { name, namespace = "", uid } }: T, problem: string): Promise<void> {
    const message = `Error creating: ${problem}`;
    const metadata = { name: `${name?.slice(0, 200)}.${revisionHash([uid, message])}`, namespace };
    if (this.cluster.storage.get("events", namespace, metadata.name)) return;
    const time = timestampOf(this.cluster.server.now());
    await this.account.create({
      apiVersion: "v1",
      kind: "Event",
      metadata,
      type: "Warning",
      reason: "FailedCreate",
      message,
      involvedObject: { apiVersion, kind, name, namespace, uid },
      source: { component: this.#component },
      count: 1,
      firstTimestamp: time,
      lastTimestamp: time,
    });
  }

  /** Oldest first, with those that are being deleted. */
  protected childrenOf<Child = Pod>(owner: T, resource = "pods"): Child[] {
    const children = this.#dependents
      .of(owner)
      .filter((each) => each.resource === resource && each.reference.controller);
    return children.map(({ object }) => object as Child);
  }

  /** `count` is how many the workload has so far. */
  protected async createPod(pod: Pod, count: number): Promise<void> {
    if (count >= MOST_PODS) throw new Error(`Postern runs at most ${MOST_PODS} Pods of one workload`);
    await this.account.create(pod).catch((error: unknown) => {
      // Each attempt has another random name, and would pass for another problem.
      const prefix = pod.metadata.name ? undefined : pod.metadata.generateName?.slice(0, 58);
      const hasRandomName = (name: string): boolean => name.slice(0, -5) === prefix;
      throw new Error(
        messageOf(error).replace(/"([^"]*)"/g, (all, name) => (hasRandomName(name) ? `"${prefix}"` : all)),
      );
    });
  }
}

export function isActive({ metadata, status }: Pod): boolean {
  return !metadata.deletionTimestamp && status?.phase !== "Failed" && status?.phase !== "Succeeded";
}

export function isReady(pod: Pod): boolean {
  return isActive(pod) && hasCondition(pod, "Ready");
}

export function revisionOf(pod: Pod): string | undefined {
  return pod.metadata.labels?.["controller-revision-hash"];
}

/** The server leaves out most counts of 0. */
function withoutZeros(status: object = {}): object {
  return Object.fromEntries(Object.entries(status).filter(([, value]) => value !== 0));
}
