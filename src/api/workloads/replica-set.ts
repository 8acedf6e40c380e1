import { replicaPod } from "../../kinds/workloads/children/pods.ts";
import type { Kinds } from "../../kube/objects.ts";
import { setCondition } from "../registry/conditions.ts";
import { isActive, isReady, Owner } from "./owner.ts";

export type ReplicaSet = Kinds["apps/v1/ReplicaSet"];

export class ReplicaSets extends Owner<ReplicaSet> {
  protected readonly kind = "ReplicaSet";
  protected readonly resource = "replicasets.apps";

  protected async advance(set: ReplicaSet): Promise<void> {
    const { replicas = 1 } = set.spec;
    const pods = this.childrenOf(set).filter(isActive);
    for (const pod of pods.slice(replicas)) await this.account.delete(pod);
    for (let count = pods.length; count < replicas; count++) await this.createPod(replicaPod(set), count);
  }

  protected statusOf(set: ReplicaSet): object {
    const pods = this.childrenOf(set).filter(isActive);
    const ready = pods.filter(isReady).length;
    const isShort = pods.length < (set.spec.replicas ?? 1);
    return {
      observedGeneration: set.metadata.generation,
      replicas: pods.length,
      fullyLabeledReplicas: pods.length,
      readyReplicas: ready,
      availableReplicas: ready,
      conditions: isShort ? set.status?.conditions : undefined,
    };
  }

  override async report(set: ReplicaSet, message: string): Promise<void> {
    const failed = { ...set };
    const condition = { type: "ReplicaFailure", status: "True", reason: "FailedCreate", message };
    setCondition(failed, condition, this.cluster.server.now());
    await this.account.setStatus(set, failed.status);
    await super.report(set, message);
  }
}
