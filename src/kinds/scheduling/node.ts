import type { NodeSpec, Taint } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy, equal } from "../../kube/json.ts";
import { dnsSubdomainFault, labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkRanges, cidrRule } from "../checks/addresses.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkResourceAmount, roundResources } from "../checks/resources.ts";
import { checkName, checkRequiredEnum } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

type Node = { -readonly [Field in keyof Kinds["v1/Node"]]: Kinds["v1/Node"][Field] };

const GATED_NODE_FIELDS: readonly GatedFields<Node>[] = [
  { gate: "NodeDeclaredFeatures", fields: ["declaredFeatures"], holders: ({ status }) => [status] },
  {
    gate: "InPlacePodVerticalScalingSchedulerPreemption",
    fields: ["podPreemptionPolicy"],
    holders: ({ spec }) => [spec],
  },
];
const FEATURE_NAME = /^[A-Z][a-zA-Z\d]*(?:\/[a-zA-Z][a-zA-Z\d]*)*$/;

export const node = defineKind<Node>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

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
    dropDisabled(GATED_NODE_FIELDS, object, old, server.gates);
  },

  check({ spec, status }, errors, { server }) {
    // The server reports taints under metadata.
    errors.each("metadata.taints", spec.taints, checkTaint);
    checkDistinct("metadata.taints", spec.taints, "", ({ key, effect }) => `${key}:${effect}`, errors);
    errors.at("spec.podCIDRs", spec.podCIDRs, (ranges) => checkRanges(ranges, cidrRule(server.gates), errors));
    if (!server.gates.allowsRepeatedPodCidrs) checkDistinct("spec.podCIDRs", spec.podCIDRs, "", String, errors);
    errors.at("status.declaredFeatures", status?.declaredFeatures, checkDeclaredFeatures);
    for (const list of ["capacity", "allocatable"] as const) {
      for (const [name, amount] of Object.entries(status?.[list] ?? {})) {
        checkResourceAmount(`status.${list}.${name}`, name, amount, errors);
      }
    }
  },

  checkUpdate({ spec }, old, errors) {
    const forbidChange = (field: keyof NodeSpec): void => {
      if (!equal(spec[field], old.spec[field])) errors.forbidden(`spec.${field}`, "field is immutable once it is set");
    };
    if (old.spec.podCIDRs) forbidChange("podCIDRs");
    if (old.spec.providerID) forbidChange("providerID");
    forbidChange("externalID");
  },
});

function checkDeclaredFeatures(features: string[], errors: FieldErrors): void {
  errors.each("", features, (feature, _, index) => {
    if (feature.length > 253 || !FEATURE_NAME.test(feature)) {
      errors.invalid("", feature, 'expected a name such as "MyFeature" or "MyFeature/part", of at most 253 characters');
    }
    const previous = features[index - 1];
    if (previous === feature) errors.duplicate("", feature);
    else if (previous !== undefined && previous > feature) errors.invalid("", feature, "expected a sorted list");
  });
}

function checkTaint({ key, value, effect }: Taint, errors: FieldErrors): void {
  checkName("key", key, qualifiedNameFault, errors);
  checkName("value", value, labelValueFault, errors);
  checkRequiredEnum("effect", effect, ["NoSchedule", "PreferNoSchedule", "NoExecute"], errors);
}
