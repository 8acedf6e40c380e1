import { revisionHash } from "../../kinds/workloads/children/owned.ts";
import { statefulPod } from "../../kinds/workloads/children/pods.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Controller } from "../controllers/controller.ts";
import { pretendNode } from "./node.ts";
import { isActive, isReady, Owner, type Pod, revisionOf } from "./owner.ts";

type StatefulSet = Kinds["apps/v1/StatefulSet"];

/** It binds a Pod, and then starts it. */
const NODE_STEPS = 2;

export class StatefulSets extends Owner<StatefulSet> {
  protected readonly kind = "StatefulSet";
  protected readonly resource = "statefulsets.apps";
  readonly #node: Controller<Pod> = pretendNode(this.cluster);

  /** It goes on for as long as the node keeps up. A turn for each Pod would look at all the others again. */
  protected async advance(set: StatefulSet): Promise<void> {
    const { replicas = 1, ordinals, updateStrategy, podManagementPolicy } = set.spec;
    const start = ordinals?.start ?? 0;
    const pods = new Map(this.childrenOf(set).map((pod) => [ordinalOf(pod), pod]));
    for (const [ordinal, pod] of pods) {
      const isWanted = ordinal >= start && ordinal < start + replicas && isActive(pod);
      if (!isWanted && !pod.metadata.deletionTimestamp) await this.account.delete(pod);
    }

    let areAllReady = true;
    for (let ordinal = start; ordinal < start + replicas && this.#isCurrent(set); ordinal++) {
      const pod = pods.get(ordinal) ?? (await this.#create(set, ordinal, ordinal - start));
      if (pod && isReady(pod)) pods.set(ordinal, pod);
      else if (podManagementPolicy === "Parallel") areAllReady = false;
      else return;
    }
    if (!areAllReady || updateStrategy?.type === "OnDelete") return;
    const revision = updateRevisionOf(set);
    const partition = updateStrategy?.rollingUpdate?.partition ?? 0;
    for (let ordinal = start + replicas - 1; ordinal >= start + partition && this.#isCurrent(set); ordinal--) {
      const pod = pods.get(ordinal) as Pod;
      if (revisionOf(pod) === revision) continue;
      await this.account.delete(pod);
      if (await this.#afterNode(pod)) return;
      const next = await this.#create(set, ordinal, ordinal - start);
      if (!next || !isReady(next)) return;
    }
  }

  /** A client may change or delete the set while a hook awaits. */
  #isCurrent({ metadata: { namespace = "", name = "", uid, generation } }: StatefulSet): boolean {
    const stored = this.cluster.storage.get(this.resource, namespace, name)?.metadata;
    return stored !== undefined && stored.uid === uid && stored.generation === generation;
  }

  /** The Pod, if it is still there once the node has had its steps. A refused step is for the node's own turn to report. */
  async #afterNode({ metadata: { namespace = "", name = "" } }: Pod): Promise<Pod | undefined> {
    const find = (): Pod | undefined => this.cluster.storage.get("pods", namespace, name) as Pod | undefined;
    for (let step = 0, pod = find(); pod && step < NODE_STEPS; step++, pod = find()) {
      await this.#node.reconcile(pod).catch(() => undefined);
    }
    return find();
  }

  async #create(set: StatefulSet, ordinal: number, count: number): Promise<Pod | undefined> {
    const pod = statefulPod(set, ordinal);
    const { namespace = "" } = set.metadata;
    for (const { metadata = {}, spec } of set.spec.volumeClaimTemplates ?? []) {
      const name = `${metadata.name}-${pod.metadata.name}`;
      if (this.cluster.storage.get("persistentvolumeclaims", namespace, name)) continue;
      const labels = { ...metadata.labels, ...set.spec.selector.matchLabels };
      const claim = { metadata: { name, namespace, labels, annotations: metadata.annotations }, spec };
      await this.account.create({ apiVersion: "v1", kind: "PersistentVolumeClaim", ...claim });
    }
    await this.createPod(pod, count);
    return this.#afterNode(pod);
  }

  protected statusOf(set: StatefulSet): object {
    const pods = this.childrenOf(set);
    const ready = pods.filter(isReady).length;
    const countAt = (revision: string): number =>
      pods.filter((pod) => isActive(pod) && revisionOf(pod) === revision).length;
    const updateRevision = updateRevisionOf(set);
    const isUpdated = countAt(updateRevision) === (set.spec.replicas ?? 1) && ready === pods.length;
    const currentRevision = isUpdated ? updateRevision : (set.status?.currentRevision ?? updateRevision);
    return {
      observedGeneration: set.metadata.generation,
      replicas: pods.length,
      readyReplicas: ready,
      availableReplicas: ready,
      currentRevision,
      currentReplicas: countAt(currentRevision),
      updateRevision,
      updatedReplicas: countAt(updateRevision),
    };
  }
}

function updateRevisionOf({ metadata, spec }: StatefulSet): string {
  return `${metadata.name}-${revisionHash(spec.template)}`;
}

function ordinalOf({ metadata: { name = "" } }: Pod): number {
  return Number(name.slice(name.lastIndexOf("-") + 1));
}
