import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const spec = writesOfKind("networking.k8s.io/v1/NetworkPolicy", { spec: { podSelector: {} } }).at("spec");

describe("a NetworkPolicy", () => {
  const port = spec.at(".ingress[0].ports[0]");
  const peer = spec.at(".egress[0].to[0]");
  const block = peer.with({ ".ipBlock.cidr": "192.0.2.0/24" });
  spec.admits("no egress rules, as for ingress only", { ".egress": [] }, { ".policyTypes": ["Ingress"] });
  spec.admits("an egress rule, as for both", { ".egress": [{}] }, { ".policyTypes": ["Ingress", "Egress"] });
  spec.refuses("an unknown type", { ".policyTypes": ["ingress"] }, ".policyTypes[0] NotSupported");
  port.admits("a range, as TCP", { "": { port: 80, endPort: 90 } }, { ".protocol": "TCP" });
  port.refuses("a backward range", { "": { port: 80, endPort: 79 } }, ".endPort Invalid");
  port.refuses("a range from a name", { "": { port: "http", endPort: 90 } }, ".endPort Invalid");
  peer.refuses("an empty peer", { "": {} }, " Required");
  block.refuses("a block beside a selector", { ".podSelector": {} }, " Forbidden");
  block.admits("a hole in a block", { ".ipBlock.except": ["192.0.2.128/25"] });
  block.refuses("a hole outside it", { ".ipBlock.except": ["198.51.100.0/25"] }, ".ipBlock.except[0] Invalid");
  block.refuses("a hole as large", { ".ipBlock.except": ["192.0.2.0/24"] }, ".ipBlock.except[0] Invalid");
});
