import type { Kinds, KubeObject } from "../../kube/objects.ts";
import { compileSelector } from "../../kube/selector.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call, Cluster } from "../cluster.ts";
import { refusal, unclassified } from "../errors.ts";
import { hasCondition, setCondition } from "../registry/conditions.ts";
import { checkPreconditions, getStored } from "../registry/stored.ts";
import { type Answer, success } from "../request.ts";
import { admitBody } from "../write/admit.ts";
import { deleteObject } from "../write/delete.ts";
import type { DeleteOptions } from "../write/delete-options.ts";
import { putAsServer } from "../write/managers.ts";

type Budget = Kinds["policy/v1/PodDisruptionBudget"] & KubeObject;
type Pod = Kinds["v1/Pod"] & KubeObject;

const BUDGETS = "poddisruptionbudgets.policy";
const DISRUPTED = {
  type: "DisruptionTarget",
  status: "True",
  lastProbeTime: null,
  reason: "EvictionByEvictionAPI",
  message: "Eviction API: evicting",
};

/** Deletes a Pod, if its PodDisruptionBudget allows that. */
export async function evict(call: Call): Promise<Answer> {
  const { cluster, request } = call;
  const eviction = await admitBody(call, cluster.schemas.find("policy/v1", "Eviction") as KindSchema);
  const { preconditions, ...options } = (eviction.deleteOptions ?? {}) as DeleteOptions;
  const isDry = request.query.has("dryRun") || Boolean(options.dryRun?.length);

  // Nothing is awaited until the budget has been charged, so two evictions cannot share one disruption.
  const pod = getStored(call);
  const budget = budgetToCharge(cluster, pod as Pod);
  checkPreconditions(call, pod, preconditions);
  if (!isDry) {
    if (budget) charge(cluster, budget, request.name);
    if (!hasCondition(pod, DISRUPTED.type)) {
      const disrupted = { ...pod };
      setCondition(disrupted, DISRUPTED, cluster.server.now());
      cluster.storage.put("pods", disrupted);
    }
    await deleteObject(call, { ...options, preconditions: { uid: pod.metadata.uid } });
  }
  return { code: 201, body: success({ code: 201 }) };
}

/** Throws if the Pod cannot be spared now. Gives nothing if its going costs no budget anything. */
function budgetToCharge({ storage }: Cluster, pod: Pod): Budget | undefined {
  const { metadata, status } = pod;
  if (metadata.deletionTimestamp || ["Pending", "Succeeded", "Failed"].includes(status?.phase ?? "")) return undefined;
  const budgets = storage.list(BUDGETS, metadata.namespace) as readonly Budget[];
  const [budget, other] = budgets.filter(
    ({ spec }) => spec.selector && compileSelector(spec.selector)(metadata.labels),
  );
  if (other) throw unclassified("the Pod has more than one PodDisruptionBudget, and so cannot be evicted");
  if (!budget) return undefined;

  const {
    currentHealthy = 0,
    desiredHealthy = 0,
    disruptionsAllowed = 0,
    observedGeneration = 0,
  } = budget.status ?? {};
  const isHealthyEnough = currentHealthy >= desiredHealthy && desiredHealthy > 0;
  if (!hasCondition(pod, "Ready") && (isHealthyEnough || budget.spec.unhealthyPodEvictionPolicy === "AlwaysAllow"))
    return undefined;

  const isStale = observedGeneration < (budget.metadata.generation ?? 0);
  if (!isStale && disruptionsAllowed > 0) return budget;
  const cause = isStale
    ? "has no current status yet"
    : `needs ${desiredHealthy} healthy Pods, and has ${currentHealthy}`;
  throw refusal(429, "evicting the Pod would violate its disruption budget", {
    causes: [{ reason: "DisruptionBudget", message: `the budget ${budget.metadata.name} ${cause}` }],
    ...(isStale && { retryAfterSeconds: 10 }),
  });
}

function charge(cluster: Cluster, budget: Budget, podName: string): void {
  const now = cluster.server.now();
  const { disruptionsAllowed: allowed = 0, disruptedPods, observedGeneration } = budget.status ?? {};
  const status = {
    ...budget.status,
    disruptionsAllowed: allowed - 1,
    disruptedPods: { ...disruptedPods, [podName]: timestampOf(now) },
  };
  const charged: KubeObject = { ...budget, status };
  if (allowed === 1) {
    setCondition(
      charged,
      { type: "DisruptionAllowed", status: "False", observedGeneration, reason: "InsufficientPods", message: "" },
      now,
    );
  }
  putAsServer(cluster, charged, "status");
}
