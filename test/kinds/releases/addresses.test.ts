import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";
import { pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const ports = [{ port: 80 }];
const service = writesOfKind("v1/Service", { spec: { ports } });
const policy = writesOfKind("networking.k8s.io/v1/NetworkPolicy", { spec: {} });

describe("strict addresses", () => {
  const fields = {
    "spec.externalIPs[0]": service,
    "spec.hostAliases[0].ip": writesOf(pod),
    "spec.dnsConfig.nameservers[0]": writesOf(pod),
    "subsets[0].addresses[0].ip": writesOfKind("v1/Endpoints"),
    "endpoints[0].addresses[0]": writesOfKind("discovery.k8s.io/v1/EndpointSlice", { addressType: "IPv4" }),
  };
  for (const [path, writes] of Object.entries(fields)) {
    const strict = writes.on("StrictIPCIDRValidation").at(path);
    strict.admits(`a plain ${path}`, { "": "192.0.2.1" });
    strict.refuses(`leading zeros in ${path}`, { "": "192.0.02.1" }, " Invalid");
    strict.refuses(`IPv4 as IPv6 in ${path}`, { "": "::ffff:192.0.2.1" }, " Invalid");
  }
  service
    .on("StrictIPCIDRValidation")
    .refuses("leading zeros in a cluster IP", { "spec.clusterIP": "10.096.0.9" }, "spec.clusterIPs[0] Invalid");
});

describe("strict ranges", () => {
  const cidr = policy.at("spec.ingress[0].from[0].ipBlock.cidr");
  cidr.off("StrictIPCIDRValidation").admits("bits after the prefix", { "": "10.0.0.1/8" });
  const strict = cidr.on("StrictIPCIDRValidation");
  strict.admits("IPv6 in capitals", { "": "2001:DB8::/64" });
  for (const range of ["10.0.0.1/8", "10.0.0.0/08", "::ffff:10.0.0.0/104"])
    strict.refuses(range, { "": range }, " Invalid");
  const except = "spec.ingress[0].from[0].ipBlock.except[0]";
  strict.refuses(
    "bits after the prefix of an exception",
    { "": "10.0.0.0/8", [except]: "10.1.0.1/16" },
    `${except} Invalid`,
  );
  service
    .on("StrictIPCIDRValidation")
    .refuses(
      "bits after the prefix of a source range",
      { "spec.type": "LoadBalancer", "spec.loadBalancerSourceRanges": ["10.0.0.1/8"] },
      "spec.LoadBalancerSourceRanges[0] Invalid",
    );
  writesOfKind("v1/Node")
    .on("StrictIPCIDRValidation")
    .refuses(
      "bits after the prefix of a Node's range",
      { "spec.podCIDRs": ["10.0.0.1/8"] },
      "spec.podCIDRs[0] Invalid",
    );
});

describe("a Service's name that starts with a digit", () => {
  const backend = { "spec.defaultBackend.service": { name: "1st", port: { number: 80 } } };
  const ingress = writesOfKind("networking.k8s.io/v1/Ingress");
  service.on("RelaxedServiceNameValidation").admits("the Service", { "metadata.name": "1st" });
  service
    .on("RelaxedServiceNameValidation")
    .refuses("a dot still", { "metadata.name": "1.st" }, "metadata.name Invalid");
  ingress.on("RelaxedServiceNameValidation").admits("an Ingress to it", backend);
  ingress
    .off("RelaxedServiceNameValidation")
    .refuses("an Ingress to it", backend, "spec.defaultBackend.service.name Invalid");
});
