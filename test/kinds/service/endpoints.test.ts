import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

describe("Endpoints", () => {
  const subsets = [{ addresses: [{ ip: "192.0.2.1" }], ports: [{ port: 80 }] }];
  const subset = writesOfKind("v1/Endpoints", { subsets }).at("subsets[0]");
  subset.admits("a port, as TCP", {}, { ".ports[0].protocol": "TCP" });
  subset.refuses("no addresses", { ".addresses": undefined }, " Required");
  subset.refuses("a link-local address", { ".addresses[0].ip": "169.254.0.1" }, ".addresses[0].ip Invalid");
  subset.refuses("a second port without a name", { ".ports[1]": { name: "b", port: 81 } }, ".ports[0].name Required");
});

describe("an EndpointSlice", () => {
  const slice = writesOfKind("discovery.k8s.io/v1/EndpointSlice", {
    addressType: "IPv4",
    endpoints: [{ addresses: ["192.0.2.1"] }],
    ports: [{ port: 80 }],
  }).at("endpoints[0]");
  const shouting = { addressType: "IPv6", ".addresses": ["2001:DB8::1"] };
  slice.admits(
    "a port, with defaults",
    {},
    { ports: [{ name: "", port: 80, protocol: "TCP" }], "metadata.generation": 1 },
  );
  slice.refuses("no addresses", { ".addresses": [] }, ".addresses Required");
  slice.since(33).refuses("the wrong family", { addressType: "IPv6" }, ".addresses Invalid");
  slice.since(33).refuses("IPv6 in capitals", shouting, ".addresses[0] Invalid");
  slice.until(32).admits("IPv6 in capitals before 1.33", shouting);
  slice.refuses(
    "a zone hinted twice",
    { ".hints.forZones": [{ name: "a" }, { name: "a" }] },
    ".hints.forZones[1].name Duplicate",
  );
  slice.updating().refuses("another type", { addressType: "FQDN", ".addresses": ["a.example"] }, "addressType Invalid");
  slice
    .updating()
    .admits(
      "a topology, and counts it though it is dropped",
      { ".deprecatedTopology": { a: "b" } },
      { ".deprecatedTopology": undefined, "metadata.generation": 2 },
    );
});
