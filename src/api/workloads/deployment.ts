import { percentOf } from "../../kinds/checks/values.ts";
import { replicaSetOf } from "../../kinds/workloads/children/owned.ts";
import { copy, equal } from "../../kube/json.ts";
import type { Kinds } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import { type Condition, conditionOf } from "../registry/conditions.ts";
import { Owner } from "./owner.ts";
import type { ReplicaSet } from "./replica-set.ts";

type Deployment = Kinds["apps/v1/Deployment"];

const REVISION = "deployment.kubernetes.io/revision";
const CHANGE_CAUSE = "kubernetes.io/change-cause";

export class Deployments extends Owner<Deployment> {
  protected readonly kind = "Deployment";
  protected readonly resource = "deployments.apps";

  protected async advance(deployment: Deployment): Promise<unknown> {
    const { account } = this;
    const { replicas = 1, paused, revisionHistoryLimit = 10 } = deployment.spec;
    const { current, older } = this.#setsOf(deployment);
    const scale = (set: ReplicaSet, count: number): Promise<unknown> | undefined =>
      set.spec.replicas === count ? undefined : account.patch(set, { spec: { replicas: count } });
    if (paused) {
      const [only, ...others] = [...older, ...(current ? [current] : [])].filter(({ spec }) => spec.replicas);
      const set = only ?? current;
      return set && others.length === 0 && scale(set, replicas);
    }

    // A rollback makes an old ReplicaSet the newest revision.
    const revision = String(Math.max(revisionOf(current), revisionOf(older.at(-1)) + 1));
    const cause = deployment.metadata.annotations?.[CHANGE_CAUSE];
    const annotations = { [REVISION]: revision, ...(cause && { [CHANGE_CAUSE]: cause }) };
    const { surge, unavailable } = allowanceOf(deployment);
    const olderPods = sum(older, ({ spec, status }) => Math.max(spec.replicas ?? 0, status?.replicas ?? 0));
    const room = deployment.spec.strategy?.type === "Recreate" && olderPods > 0 ? 0 : replicas + surge - olderPods;
    const wanted = Math.min(replicas, Math.max(current?.spec.replicas ?? 0, room));
    if (!current) {
      const { metadata, spec, ...type } = replicaSetOf(deployment);
      return account.create({ ...type, metadata: { ...metadata, annotations }, spec: { ...spec, replicas: wanted } });
    }
    if (current.metadata.annotations?.[REVISION] !== revision)
      return account.patch(current, { metadata: { annotations } });
    if (deployment.metadata.annotations?.[REVISION] !== revision)
      return account.patch(deployment, { metadata: { annotations: { [REVISION]: revision } } });
    await scale(current, wanted);

    // The older ones keep only the Pods that are still needed to stay available.
    let needed = Math.max(0, replicas - unavailable - (current.status?.availableReplicas ?? 0));
    for (const [age, set] of older.toReversed().entries()) {
      const kept = Math.min(needed, set.spec.replicas ?? 0, set.status?.availableReplicas ?? 0);
      needed -= kept;
      if (age >= revisionHistoryLimit && !set.spec.replicas && !set.status?.replicas) await account.delete(set);
      else await scale(set, kept);
    }
  }

  protected statusOf(deployment: Deployment): object {
    const { replicas: wanted = 1, paused } = deployment.spec;
    const { current, older } = this.#setsOf(deployment);
    const sets = current ? [...older, current] : older;
    const replicas = sum(sets, ({ status }) => status?.replicas);
    const ready = sum(sets, ({ status }) => status?.readyReplicas);
    const updatedReplicas = current?.status?.replicas ?? 0;
    const failure = current && conditionOf(current, "ReplicaFailure");

    let progress = { status: "True", reason: "ReplicaSetUpdated", message: "Pods are being replaced" };
    if (paused) progress = { status: "Unknown", reason: "DeploymentPaused", message: "the rollout is paused" };
    // Waiting would change nothing here, so the deadline passes at once, which ends `kubectl rollout status`.
    else if (failure)
      progress = { status: "False", reason: "ProgressDeadlineExceeded", message: failure.message ?? "" };
    else if ([replicas, ready, updatedReplicas].every((count) => count === wanted))
      progress = { status: "True", reason: "NewReplicaSetAvailable", message: "the rollout is complete" };
    const least = deployment.spec.strategy?.type === "Recreate" ? wanted : wanted - allowanceOf(deployment).unavailable;
    const availability =
      ready >= least
        ? { status: "True", reason: "MinimumReplicasAvailable", message: "enough Pods are available" }
        : { status: "False", reason: "MinimumReplicasUnavailable", message: "too few Pods are available" };
    const conditions = [{ type: "Available", ...availability }, { type: "Progressing", ...progress }, failure];
    return {
      observedGeneration: deployment.metadata.generation,
      replicas,
      updatedReplicas,
      readyReplicas: ready,
      availableReplicas: ready,
      unavailableReplicas: Math.max(0, sum(sets, ({ spec }) => spec.replicas) - ready),
      conditions: conditions.flatMap((condition) => (condition ? this.#dated(condition, deployment) : [])),
    };
  }

  #dated(condition: Condition, deployment: Deployment): Condition {
    const old = conditionOf(deployment, condition.type);
    if (old && old.reason === condition.reason && old.message === condition.message) return old;
    const now = timestampOf(this.cluster.server.now());
    const lastTransitionTime = old?.status === condition.status ? old.lastTransitionTime : now;
    return { ...condition, lastUpdateTime: now, lastTransitionTime };
  }

  /** The one for the template, and the others from the oldest revision on. */
  #setsOf(deployment: Deployment): { current: ReplicaSet | undefined; older: ReplicaSet[] } {
    const sets = this.childrenOf<ReplicaSet>(deployment, "replicasets.apps").sort(
      (a, b) => revisionOf(a) - revisionOf(b),
    );
    // The hash depends on the order of keys, and a policy may have changed the template: either match will do.
    const { name } = replicaSetOf(deployment).metadata;
    const current = sets.find((set) => set.metadata.name === name || equal(templateOf(set), deployment.spec.template));
    return { current, older: sets.filter((set) => set !== current) };
  }
}

/** How many Pods a rollout may add, and how many it may lack. */
function allowanceOf({ spec: { replicas = 1, strategy } }: Deployment): { surge: number; unavailable: number } {
  if (!strategy?.rollingUpdate) return { surge: 0, unavailable: replicas };
  const countOf = (value: number | string = 0): number =>
    typeof value === "number" ? value : (replicas * (percentOf(value) ?? 0)) / 100;
  const surge = Math.ceil(countOf(strategy.rollingUpdate.maxSurge));
  return { surge, unavailable: Math.floor(countOf(strategy.rollingUpdate.maxUnavailable)) || (surge === 0 ? 1 : 0) };
}

function templateOf({ spec }: ReplicaSet): unknown {
  const template = copy(spec.template);
  delete template?.metadata?.labels?.["pod-template-hash"];
  return template;
}

function revisionOf(set: ReplicaSet | undefined): number {
  return Number(set?.metadata.annotations?.[REVISION]) || 0;
}

function sum(sets: readonly ReplicaSet[], countOf: (set: ReplicaSet) => number | undefined): number {
  return sets.reduce((total, set) => total + (countOf(set) ?? 0), 0);
}
