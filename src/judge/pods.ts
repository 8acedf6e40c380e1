import { workloadOf } from "../kinds/workloads/children/workloads.ts";
import type { KubeObject } from "../kube/objects.ts";
import { type Judgement, judgeFully, type Remark, userNamed, type Venue, withFindings } from "./judgement.ts";

/**
 * An API server stores a workload whatever becomes of its Pods. This denies one whose Pods would be refused.
 * With `isFromCluster`, the cluster's own rules have passed the template, and may be newer than ours.
 */
export async function withPods(venue: Venue, judgement: Judgement, isFromCluster = false): Promise<Judgement> {
  const { stored, namespace } = judgement;
  const workload = stored && workloadOf(stored);
  if (!stored || !workload) return judgement;

  const object = workload.firstPod(stored, venue.admission.loaded().server.now()) as unknown as KubeObject;
  const userInfo = userNamed(`system:serviceaccount:kube-system:${workload.controller}`);
  const leniency = { fieldValidation: "Ignore", skipsRules: isFromCluster } as const;
  const pod = await judgeFully(venue, { object, namespace, userInfo }, leniency);

  const isIdle = (stored.spec as { replicas?: number }).replicas === 0;
  const isNews = ({ by, severity, message }: Remark): boolean =>
    severity === "error" ||
    (by.type !== "server" && !judgement.findings.some((said) => said.by.name === by.name && said.message === message));
  const findings = pod.findings.filter(isNews).map((finding): Remark => {
    const severity = isIdle && finding.severity === "error" ? "audit" : finding.severity;
    return { ...finding, severity, template: workload.template };
  });
  const couldNotLook =
    isFromCluster && pod.trace.some(({ actor, outcome }) => actor.type === "in-tree" && outcome === "failed");
  return { ...withFindings(judgement, findings), podTrace: pod.trace, ...(couldNotLook && { verdict: "failed" }) };
}
