import type { NodeSpec } from "../../../schemas/types/core-v1.ts";
import { copy, equal } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { warnOfCidr } from "../advice/addresses.ts";
import { checkRanges, cidrRule } from "../checks/addresses.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { roundResources } from "../checks/resources.ts";
import { defineKind } from "../define-kind.ts";
import { checkNodeStatus, nodeStatus } from "./node-status.ts";
import { checkNodeAnnotations, checkTaints } from "./taints.ts";

type Node = { -readonly [Field in keyof Kinds["v1/Node"]]: Kinds["v1/Node"][Field] };

const GATED_NODE_FIELDS: readonly GatedFields<Node>[] = [
  { gate: "SupplementalGroupsPolicy", fields: ["features"], holders: ({ status }) => [status] },
  { gate: "NodeDeclaredFeatures", fields: ["declaredFeatures"], holders: ({ status }) => [status] },
  {
    gate: "InPlacePodVerticalScalingSchedulerPreemption",
    fields: ["podPreemptionPolicy"],
    holders: ({ spec }) => [spec],
  },
];

export const node = defineKind<Node>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  subresources: { status: nodeStatus },

  defaults({ spec, status = {} }) {
    // The older field wins where the two differ.
    if (spec.podCIDR && spec.podCIDR !== spec.podCIDRs?.[0]) spec.podCIDRs = [spec.podCIDR];
    if (spec.podCIDRs?.[0]) spec.podCIDR = spec.podCIDRs[0];
    roundResources(status.capacity);
    if (status.capacity) status.allocatable ??= { ...status.capacity };
    roundResources(status.allocatable);
  },

  // A kubelet registers its Node with a status, so a new one is kept.
  prepare(object, { old, server }) {
    if (old) object.status = copy(old.status);
    else delete object.status?.config;
    if (!old?.spec.configSource) delete object.spec.configSource;
    if (!server.gates.RecursiveReadOnlyMounts && !server.gates.UserNamespacesSupport) {
      delete object.status?.runtimeHandlers;
    }
    dropDisabled(GATED_NODE_FIELDS, object, old, server.gates);
  },

  check({ metadata, spec, status }, errors, { old, server }) {
    // The server reports taints under metadata.
    errors.at("metadata.taints", spec.taints, checkTaints);
    errors.at("metadata.annotations", metadata.annotations, checkNodeAnnotations);
    errors.at("spec.podCIDRs", spec.podCIDRs, (ranges) => checkRanges(ranges, cidrRule(server.gates), errors));
    if (!server.gates.allowsRepeatedPodCidrs) checkDistinct("spec.podCIDRs", spec.podCIDRs, "", String, errors);
    errors.at("status", status, checkNodeStatus);
    const swap = old ? undefined : status?.nodeInfo?.swap?.capacity;
    if (swap !== undefined && swap < 1) errors.invalid("metadata.nodeSwapStatus.capacity", swap, "expected 1 or more");
  },

  checkUpdate({ spec }, old, errors) {
    const forbidChange = (field: keyof NodeSpec): void => {
      if (!equal(spec[field], old.spec[field])) errors.forbidden(`spec.${field}`, "field is immutable once it is set");
    };
    if (old.spec.podCIDRs) forbidChange("podCIDRs");
    if (old.spec.providerID) forbidChange("providerID");
    forbidChange("externalID");
  },

  warnings({ spec }, advice, { server }) {
    if (spec.configSource) advice.warn("spec.configSource", "kubelets no longer read it");
    if (spec.externalID) advice.warn("spec.externalID", "deprecated, and nothing reads it");
    if (!server.gates.warnsOfAddressSpelling) return;
    advice.each("spec.podCIDRs", spec.podCIDRs, (range) => warnOfCidr("", range, advice));
  },
});
