import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";

const resource = (kind: string, spec) => writesOfKind(`resource.k8s.io/v1/${kind}`, { spec }).since(34);
const devices = { requests: [{ name: "main", exactly: { deviceClassName: "gpu" } }] };

describe("a device selector", () => {
  const expression = resource("DeviceClass", {}).at("spec.selectors[0].cel.expression");
  for (const source of [
    "device.attributes['example.com'].shared",
    "device.capacity['example.com'].memory.compareTo(quantity('1Gi')) >= 0",
    "device.attributes['example.com'].driver.isGreaterThan(semver('1.0.0'))",
    "cel.bind(gpu, device.attributes['example.com'], gpu.model == 'large')",
  ]) {
    expression.admits(source, { "": source });
  }
  for (const source of ["1 +", "object.a", "device.model == 'a'", "device.driver"]) {
    expression.refuses(source, { "": source }, " Invalid");
  }
});

describe("a ResourceClaim", () => {
  const claim = resource("ResourceClaim", { devices }).at("spec.devices");
  const request = claim.at(".requests[0]");
  const constraint = claim.at(".constraints[0]");
  request.admits(
    "the least request, for one device",
    {},
    { ".exactly.allocationMode": "ExactCount", ".exactly.count": 1 },
  );
  request.refuses(
    "a count of all",
    { ".exactly.allocationMode": "All", ".exactly.count": 2 },
    ".exactly.count Invalid",
  );
  request.refuses(
    "both forms, and checks each",
    { ".firstAvailable": [{ name: "a" }] },
    " Invalid",
    ".firstAvailable[0].deviceClassName Required",
  );
  request
    .off("dropsDisabledDeviceFields")
    .refuses(
      "a value that only has to exist",
      { ".exactly.tolerations": [{ operator: "Exists", value: "a" }] },
      ".exactly.tolerations[0].value Invalid",
    );
  constraint.refuses(
    "a constraint on an unknown request",
    { "": { requests: ["spare"], matchAttribute: "example.com/model" } },
    ".requests[0] Invalid",
  );
  constraint
    .off("dropsDisabledDeviceFields")
    .refuses("an attribute without a domain", { ".distinctAttribute": "model" }, ".distinctAttribute Invalid");
  claim.refuses(
    "33 constraints",
    { ".constraints": Array(33).fill({ matchAttribute: "example.com/model" }) },
    ".constraints TooMany",
  );
  request.updating().refuses("another count", { ".exactly.count": 2 }, "spec Invalid");
  resource("ResourceClaimTemplate", { spec: { devices } }).refuses(
    "a template with a name",
    { "spec.metadata.name": "a" },
    "spec.metadata.name Forbidden",
  );
});

describe("a ResourceSlice", () => {
  const pool = { name: "node-1", resourceSliceCount: 1 };
  const spec = resource("ResourceSlice", {
    driver: "example.com",
    pool,
    nodeName: "node-1",
    devices: [{ name: "gpu-0" }],
  }).at("spec");
  const attribute = spec.at(".devices[0].attributes[model]");
  spec.refuses("one node and all", { ".allNodes": true }, " Invalid");
  attribute.refuses("an attribute without a value", { "": {} }, " Required");
  attribute.refuses("a version that is not semantic", { ".version": "v1" }, ".version Invalid");
  const attributes = Object.fromEntries(Array.from({ length: 33 }, (_, index) => [`a${index}`, { bool: true }]));
  spec.refuses("33 attributes", { ".devices[0].attributes": attributes }, ".devices[0] Invalid");
  spec.updating().refuses("another pool", { ".pool.name": "node-2" }, ".pool.name Invalid");
});
