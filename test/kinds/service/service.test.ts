import { describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/admission.ts";
import { writesOfKind } from "../support/manifest.ts";

const spec = writesOfKind("v1/Service", { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } }).at("spec");
const nodePort = spec.with({ ".type": "NodePort" });
const balancer = spec.with({ ".type": "LoadBalancer" });
const alias = spec.with({ "": { type: "ExternalName", externalName: "db.example.com" } });
const dns = (tcp = {}, udp = {}) => [
  { name: "tcp", port: 53, ...tcp },
  { name: "udp", port: 53, protocol: "UDP", ...udp },
];

describe("a new Service", () => {
  spec.admits(
    "the least one, with defaults",
    {},
    {
      ".type": "ClusterIP",
      ".sessionAffinity": "None",
      ".internalTrafficPolicy": "Cluster",
      ".ipFamilies": ["IPv4"],
      ".ipFamilyPolicy": "SingleStack",
      ".ports": [{ port: 80, protocol: "TCP", targetPort: 80 }],
      status: { loadBalancer: {} },
    },
  );
  spec
    .off("RelaxedServiceNameValidation")
    .refuses("a name that starts with a digit", { "metadata.name": "1web" }, "metadata.name Invalid");
  spec.refuses("an unknown type", { ".type": "Headless" }, ".type NotSupported");
  spec.refuses("a malformed selector", { ".selector.app": "a b" }, ".selector Invalid");
  spec.admits(
    "affinity, for three hours",
    { ".sessionAffinity": "ClientIP" },
    { ".sessionAffinityConfig.clientIP.timeoutSeconds": 10_800 },
  );
  spec.refuses(
    "affinity for over a day",
    { ".sessionAffinity": "ClientIP", ".sessionAffinityConfig.clientIP.timeoutSeconds": 86_401 },
    ".sessionAffinityConfig.clientIP.timeoutSeconds Invalid",
  );
  spec.refuses(
    "an external policy without outside traffic",
    { ".externalTrafficPolicy": "Local" },
    ".externalTrafficPolicy Invalid",
  );
  spec.admits(
    "external IPs, with a policy",
    { ".externalIPs": ["192.0.2.1"] },
    { ".externalTrafficPolicy": "Cluster" },
  );
  spec.refuses("a loopback external IP", { ".externalIPs": ["127.0.0.1"] }, ".externalIPs[0] Invalid");
  spec.since(34).admits("PreferSameNode", { ".trafficDistribution": "PreferSameNode" });
  spec
    .until(33)
    .refuses(
      "PreferSameNode before 1.34",
      { ".trafficDistribution": "PreferSameNode" },
      ".trafficDistribution NotSupported",
    );
  alias.admits("an alias, without families", {}, { ".ipFamilies": undefined, ".internalTrafficPolicy": undefined });
  alias.admits("an alias with a final dot", { ".externalName": "db.example.com." });
  alias.refuses("an alias of nothing", { ".externalName": undefined }, ".externalName Required");
  alias.refuses("a headless alias", { ".clusterIP": "None" }, ".clusterIPs Forbidden");
});

describe("a Service's ports", () => {
  const ports = spec.at(".ports");
  ports.refuses("none", { "": undefined }, " Required");
  ports.admits("none if headless", { "": undefined, "spec.clusterIP": "None" });
  ports.refuses("port 65536", { "[0].port": 65_536 }, "[0].port Invalid", "[0].targetPort Invalid");
  ports.refuses("a target number in quotes", { "[0].targetPort": "8080" }, "[0].targetPort Invalid");
  ports.refuses("several without names", { "[1]": { port: 81 } }, "[0].name Required", "[1].name Required");
  ports.admits("one number in two protocols", { "": dns() });
  ports.refuses("one number twice", { "": dns({}, { protocol: "TCP" }) }, "[1] Duplicate");
  ports.refuses("one name twice", { "": dns({}, { name: "tcp" }) }, "[1].name Duplicate");
  ports.refuses("a node port on a ClusterIP", { "[0].nodePort": 30_080 }, "[0].nodePort Forbidden");
  nodePort.admits("one node port in two protocols", { ".ports": dns({ nodePort: 30_053 }, { nodePort: 30_053 }) });
  nodePort.refuses(
    "one node port for two numbers",
    { ".ports": dns({ nodePort: 30_053 }, { port: 54, nodePort: 30_053 }) },
    ".ports[1].nodePort Invalid",
  );
  nodePort.refuses(
    "a repeated number, which would share its node port",
    { ".ports": dns({}, { protocol: "TCP", nodePort: 30_053 }) },
    ".ports[1] Duplicate",
    ".ports[1].nodePort Duplicate",
  );
});

describe("a Service's addresses", () => {
  const headless = spec.with({ ".clusterIP": "None" });
  spec.admits("a chosen one, and lists it", { ".clusterIP": "10.96.3.3" }, { ".clusterIPs": ["10.96.3.3"] });
  spec.refuses("a malformed one", { ".clusterIP": "none" }, ".clusterIPs[0] Invalid");
  spec.refuses("clusterIPs alone", { ".clusterIPs": ["10.96.3.3"] }, ".clusterIPs Invalid");
  spec.refuses("two families on one stack", { ".ipFamilies": ["IPv4", "IPv6"] }, ".ipFamilyPolicy Invalid");
  headless.admits(
    "both families if headless without a selector",
    { ".selector": undefined },
    { ".ipFamilies": ["IPv4", "IPv6"], ".ipFamilyPolicy": "RequireDualStack" },
  );
  headless.refuses("a headless NodePort", { ".type": "NodePort" }, ".clusterIPs[0] Invalid");
});

describe("a load balancer", () => {
  balancer.admits(
    "the least one, with defaults",
    {},
    { ".allocateLoadBalancerNodePorts": true, ".externalTrafficPolicy": "Cluster" },
  );
  balancer.admits("a padded source range", { ".loadBalancerSourceRanges": [" 192.0.2.0/24"] });
  balancer.refuses(
    "an address for a range",
    { ".loadBalancerSourceRanges": ["192.0.2.1"] },
    ".LoadBalancerSourceRanges[0] Invalid",
  );
  balancer.refuses(
    "a health check with the Cluster policy",
    { ".healthCheckNodePort": 30_999 },
    ".healthCheckNodePort Invalid",
  );
  spec.refuses("a class on another type", { ".loadBalancerClass": "a" }, ".loadBalancerClass Forbidden");
});

describe("an update of a Service", () => {
  const fixed = spec.with({ ".clusterIP": "10.96.3.4" }).updating();
  const exposed = balancer.with({ ".ports[0].nodePort": 30_080, ".loadBalancerClass": "a" }).updating();
  fixed.admits(
    "no address, and keeps the old one",
    { ".clusterIP": undefined, ".clusterIPs": undefined },
    { ".clusterIPs": ["10.96.3.4"] },
  );
  fixed.refuses("another address", { ".clusterIP": "10.96.3.5" }, ".clusterIPs[0] Invalid");
  fixed.admits(
    "becoming an alias, and drops the address",
    { ".type": "ExternalName", ".externalName": "a" },
    { ".clusterIP": undefined, ".ipFamilies": undefined },
  );
  spec
    .updating()
    .refuses("becoming headless", { ".clusterIP": "None", ".clusterIPs": ["None"] }, ".clusterIPs[0] Invalid");
  exposed.admits(
    "no node port, and keeps the old one",
    { ".ports[0].nodePort": undefined },
    { ".ports[0].nodePort": 30_080 },
  );
  exposed.admits(
    "another type, and drops the old type's fields",
    { ".type": "ClusterIP" },
    { ".ports[0].nodePort": undefined, ".loadBalancerClass": undefined, ".externalTrafficPolicy": undefined },
  );
  const shadowed = balancer.with({
    ".loadBalancerSourceRanges": ["192.0.2.0/24"],
    "metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]": "office",
  });
  shadowed.since(33).updating().admits("a bad annotation that it already had", { ".loadBalancerSourceRanges": [] });
  exposed.refuses("another class", { ".loadBalancerClass": "b" }, ".loadBalancerClass Invalid");
});

describe("a node port that no range can hold", () => {
  const checked = { type: "LoadBalancer", externalTrafficPolicy: "Local" };

  test.each([
    { name: "is refused above 65535", nodePort: 65_536, field: "spec.ports[0].nodePort" },
    { name: "is refused below 0", nodePort: -1, field: "spec.ports[0].nodePort" },
    { name: "passes a dry run", nodePort: 65_536, dryRun: true },
    {
      name: "leaves a dry run no port for the health check",
      nodePort: 65_536,
      dryRun: true,
      more: checked,
      field: "spec.healthCheckNodePort",
    },
  ])("$name", async ({ nodePort, dryRun, more, field }) => {
    const spec = { type: "NodePort", ports: [{ port: 80, nodePort }], ...more };
    const object = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec };

    const result = await (await createAdmission()).admit({ object, dryRun });

    expect(result).toMatchObject(field ? { status: { details: { causes: [{ field }] } } } : { allowed: true });
  });
});
