import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

describe("a ServiceCIDR", () => {
  const cidrs = writesOfKind("networking.k8s.io/v1/ServiceCIDR", { spec: { cidrs: ["192.0.2.0/24"] } })
    .since(33)
    .at("spec.cidrs");
  cidrs.refuses("host bits", { "[0]": "192.0.2.1/24" }, "[0] Invalid");
  cidrs.refuses("two ranges of one family", { "[1]": "198.51.100.0/24" }, " Invalid");
  cidrs.updating().admits("a range of the other family", { "[1]": "2001:db8::/64" });
  cidrs.updating().refuses("another range", { "[0]": "198.51.100.0/24" }, "[0] Invalid");
});

describe("an IPAddress", () => {
  const manifest = { metadata: { name: "192.0.2.1" }, spec: { parentRef: { resource: "gateways", name: "edge" } } };
  const address = writesOfKind("networking.k8s.io/v1/IPAddress", manifest).since(33);
  address.refuses("a name in capitals", { "metadata.name": "2001:DB8::1" }, "metadata.name Invalid");
  address.refuses("no parent", { spec: {} }, "spec.parentRef Required");
  address.updating().refuses("another parent", { "spec.parentRef.name": "other" }, "spec.parentRef Invalid");
});
