import type { NodeAffinity, PodAffinity, PodSpec } from "../../../../schemas/types/core-v1.ts";
import { labelValueFault } from "../../../kube/names.ts";
import type { Gates } from "../../../release/gates.ts";
import type { Advice } from "../../advice/advice.ts";
import { warnOfNodeExpressions, warnOfNodeLabel } from "../../advice/node-labels.ts";
import { PREFERRED, REQUIRED } from "../placement/affinity.ts";

export function warnOfPlacement(spec: PodSpec, advice: Advice, gates: Gates): void {
  const { nodeSelector, affinity, topologySpreadConstraints } = spec;
  for (const key in nodeSelector) warnOfNodeLabel(`nodeSelector[${key}]`, key, advice);
  advice.at("affinity.nodeAffinity", affinity?.nodeAffinity, (nodes) => warnOfNodeAffinity(nodes, advice, gates));
  advice.at("affinity.podAffinity", affinity?.podAffinity, warnOfPodAffinity);
  advice.at("affinity.podAntiAffinity", affinity?.podAntiAffinity, warnOfPodAffinity);
  advice.each("topologySpreadConstraints", topologySpreadConstraints, (constraint) => {
    warnOfNodeLabel("topologyKey", constraint.topologyKey, advice);
    warnOfMissingSelector(constraint, advice);
  });
}

function warnOfNodeAffinity(affinity: NodeAffinity, advice: Advice, gates: Gates): void {
  advice.each(`${REQUIRED}.nodeSelectorTerms`, affinity[REQUIRED]?.nodeSelectorTerms, warnOfNodeExpressions);
  advice.each(PREFERRED, affinity[PREFERRED], ({ preference }) => {
    advice.at("preference", preference, warnOfNodeExpressions);
    // In a required term, such a value is a fault.
    if (!gates.checksNodeAffinityValues) return;
    advice.each("preference.matchExpressions", preference.matchExpressions, ({ values }) =>
      advice.each("values", values, warnOfLabelValue),
    );
  });
}

function warnOfLabelValue(value: string, advice: Advice): void {
  const fault = labelValueFault(value);
  if (fault) advice.warn("", `no label can have this value: ${fault}`);
}

function warnOfPodAffinity(affinity: PodAffinity, advice: Advice): void {
  advice.each(REQUIRED, affinity[REQUIRED], warnOfMissingSelector);
  advice.each(PREFERRED, affinity[PREFERRED], ({ podAffinityTerm }) =>
    advice.at("podAffinityTerm", podAffinityTerm, warnOfMissingSelector),
  );
}

function warnOfMissingSelector({ labelSelector }: { labelSelector?: object }, advice: Advice): void {
  if (!labelSelector) advice.warn("labelSelector", "it is absent, so no Pod matches: {} would match all");
}
