import type { NodeSelectorTerm } from "../../../schemas/types/core-v1.ts";
import type { LabelSelector } from "../../../schemas/types/meta-v1.ts";
import type { PathStep } from "../../kube/field-errors.ts";
import type { Advice } from "./advice.ts";

export const RENAMED_LABELS: ReadonlyMap<string, string> = new Map([
  ["beta.kubernetes.io/arch", "kubernetes.io/arch"],
  ["beta.kubernetes.io/os", "kubernetes.io/os"],
  ["beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"],
  ["failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"],
  ["failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"],
]);

/** The deprecated labels of nodes, each with what replaces it. */
const SUCCESSORS = new Map([
  ...RENAMED_LABELS,
  ["node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"],
  ["scheduler.alpha.kubernetes.io/preferAvoidPods", "taints and tolerations"],
  ["app.kubernetes.io/created-by", "another label"],
]);

export function warnOfNodeLabel(step: PathStep, key: string, advice: Advice): void {
  const successor = SUCCESSORS.get(key);
  if (successor) advice.warn(step, `the node label ${key} is deprecated: use ${successor}`);
}

export function warnOfNodeExpressions({ matchExpressions }: NodeSelectorTerm | LabelSelector, advice: Advice): void {
  advice.each("matchExpressions", matchExpressions, ({ key }) => warnOfNodeLabel("key", key, advice));
}
