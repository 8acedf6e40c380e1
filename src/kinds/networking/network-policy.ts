import type { LabelSelector } from "../../../schemas/types/meta-v1.ts";
import type {
  IPBlock,
  NetworkPolicyPeer,
  NetworkPolicyPort,
  NetworkPolicySpec,
} from "../../../schemas/types/networking-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, type NameRule } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { cidrContains, parseLegacyCidr } from "../../kube/values/ip.ts";
import { warnOfCidr } from "../advice/addresses.ts";
import type { Advice } from "../advice/advice.ts";
import { cidrRule } from "../checks/addresses.ts";
import { labelSelectorCheck } from "../checks/labels.ts";
import { checkEnum, checkName, checkPort, checkRange, checkRequiredName, PROTOCOLS } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { countEmpties } from "../generation.ts";

type SelectorCheck = (selector: LabelSelector, errors: FieldErrors) => void;

const POLICY_TYPES = ["Ingress", "Egress"];

export const networkPolicy = defineKind<Kinds["networking.k8s.io/v1/NetworkPolicy"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: { until: "sparesNetworkPolicyNames" },
  generation: ({ spec }) => spec,
  prepare: (policy, write) => countEmpties(policy, write, "spec"),

  defaults({ spec }) {
    spec.policyTypes ??= spec.egress ? ["Ingress", "Egress"] : ["Ingress"];
    for (const { ports = [] } of [...(spec.ingress ?? []), ...(spec.egress ?? [])]) {
      for (const port of ports) port.protocol ??= "TCP";
    }
  },

  check({ spec: { podSelector, ingress, egress, policyTypes = [] } }, errors, { old, server }) {
    const rangeRule = cidrRule(server.gates, old && rangesOf(old.spec));
    const checkSelector = labelSelectorCheck([old?.spec.podSelector]);
    const checkRule = (ports: NetworkPolicyPort[] | undefined, side: string, peers?: NetworkPolicyPeer[]): void => {
      errors.each("ports", ports, checkPolicyPort);
      errors.each(side, peers, (peer) => checkPeer(peer, checkSelector, rangeRule, errors));
    };
    errors.at("spec.podSelector", podSelector, checkSelector);
    errors.each("spec.ingress", ingress, ({ ports, from }) => checkRule(ports, "from", from));
    errors.each("spec.egress", egress, ({ ports, to }) => checkRule(ports, "to", to));
    if (policyTypes.length > 2) errors.invalid("spec.policyTypes", undefined, "expected Ingress, Egress or both");
    else errors.each("spec.policyTypes", policyTypes, (type) => checkEnum("", type, POLICY_TYPES, errors));
  },

  warnings({ spec }, advice, { server }) {
    if (!server.gates.warnsOfAddressSpelling) return;
    advice.each("spec.ingress", spec.ingress, ({ from }) => advice.each("from", from, warnOfPeer));
    advice.each("spec.egress", spec.egress, ({ to }) => advice.each("to", to, warnOfPeer));
  },
});

function rangesOf({ ingress = [], egress = [] }: NetworkPolicySpec): string[] {
  const peers = [...ingress.flatMap(({ from = [] }) => from), ...egress.flatMap(({ to = [] }) => to)];
  return peers.flatMap(({ ipBlock }) => (ipBlock ? [ipBlock.cidr, ...(ipBlock.except ?? [])] : []));
}

function checkPolicyPort({ protocol, port, endPort }: NetworkPolicyPort, errors: FieldErrors): void {
  checkEnum("protocol", protocol, PROTOCOLS, errors);
  if (port !== undefined) checkPort("port", port, errors);
  if (typeof port === "number") checkRange("endPort", endPort, Math.max(port, 1), 65535, errors);
  else if (endPort !== undefined) errors.invalid("endPort", endPort, "a range needs a number in port to start from");
}

function checkPeer(
  peer: NetworkPolicyPeer,
  checkSelector: SelectorCheck,
  rangeRule: NameRule,
  errors: FieldErrors,
): void {
  const { podSelector, namespaceSelector, ipBlock } = peer;
  errors.at("podSelector", podSelector, checkSelector);
  errors.at("namespaceSelector", namespaceSelector, checkSelector);
  errors.at("ipBlock", ipBlock, (block) => checkBlock(block, rangeRule, errors));
  const hasSelector = podSelector ?? namespaceSelector;
  if (!hasSelector && !ipBlock) errors.required("", "set podSelector, namespaceSelector or ipBlock");
  if (hasSelector && ipBlock) errors.forbidden("", "an ipBlock needs a peer of its own, without selectors");
}

function checkBlock({ cidr, except }: IPBlock, rule: NameRule, errors: FieldErrors): void {
  checkRequiredName("cidr", cidr, rule, errors);
  const block = parseLegacyCidr(cidr ?? "");
  if (!block) return;
  errors.each("except", except, (text) => {
    checkName("", text, rule, errors);
    const hole = parseLegacyCidr(text);
    if (hole && (hole.prefixLength <= block.prefixLength || !cidrContains(block, hole.ip))) {
      errors.invalid("", text, `expected a smaller range inside ${cidr}`);
    }
  });
}

function warnOfPeer({ ipBlock }: NetworkPolicyPeer, advice: Advice): void {
  if (ipBlock) warnOfCidr("ipBlock.cidr", ipBlock.cidr, advice);
  advice.each("ipBlock.except", ipBlock?.except, (range) => warnOfCidr("", range, advice));
}
