import { revisionHash } from "../../kinds/workloads/children/owned.ts";
import { daemonPod } from "../../kinds/workloads/children/pods.ts";
import type { Kinds } from "../../kube/objects.ts";
import { NODE } from "./node.ts";
import { isActive, isReady, Owner, revisionOf } from "./owner.ts";

type DaemonSet = Kinds["apps/v1/DaemonSet"];

export class DaemonSets extends Owner<DaemonSet> {
  protected readonly kind = "DaemonSet";
  protected readonly resource = "daemonsets.apps";

  protected async advance(set: DaemonSet): Promise<void> {
    const [pod] = this.childrenOf(set);
    if (!pod) return this.createPod(daemonPod(set, NODE), 0);
    const isOutdated =
      set.spec.updateStrategy?.type !== "OnDelete" && revisionOf(pod) !== revisionHash(set.spec.template);
    if (!pod.metadata.deletionTimestamp && (isOutdated || !isActive(pod))) await this.account.delete(pod);
  }

  protected statusOf(set: DaemonSet): object {
    const pods = this.childrenOf(set).filter(isActive);
    const ready = pods.filter(isReady).length;
    return {
      observedGeneration: set.metadata.generation,
      desiredNumberScheduled: 1,
      currentNumberScheduled: pods.length,
      numberMisscheduled: 0,
      updatedNumberScheduled: pods.filter((pod) => revisionOf(pod) === revisionHash(set.spec.template)).length,
      numberReady: ready,
      numberAvailable: ready,
      numberUnavailable: Math.max(0, 1 - ready),
    };
  }
}
