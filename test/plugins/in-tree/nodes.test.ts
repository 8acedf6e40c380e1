import { describe, expect, test } from "vitest";
import { ALLOWED, admit, admitted, container, denied, objectOf, pod } from "../objects.ts";

const ZONE = "topology.kubernetes.io/zone";
const node = (labels = {}, status = {}) =>
  objectOf("v1/Node", "node-1", {
    metadata: { labels },
    status: { allocatable: { cpu: "2", memory: "4Gi" }, ...status },
  });

describe("PodTopologyLabels", () => {
  const resources = [node({ [ZONE]: "a", other: "b" })];

  test.each([
    { version: "1.34", labels: undefined },
    { version: "1.35", labels: { [ZONE]: "a" } },
  ])("gives a placed Pod the labels $labels on $version", async ({ version, labels }) => {
    const { metadata } = await admitted(pod({ nodeName: "node-1" }), { kubernetesVersion: version, resources });

    expect(metadata.labels).toEqual(labels);
  });

  test("labels a Binding", async () => {
    const binding = objectOf("v1/Binding", "web", { target: { kind: "Node", name: "node-1" } });

    expect((await admitted(binding, { resources }, { subResource: "binding" })).metadata.labels).toEqual({
      [ZONE]: "a",
    });
  });
});

describe("a resize on a Node", () => {
  const asking = (cpu) => container({ resources: { requests: { cpu } } });
  const placed = (cpu, initCpu = "1") =>
    pod({ nodeName: "node-1", containers: [asking(cpu)], initContainers: [{ ...asking(initCpu), name: "init" }] });
  const declaring = node({}, { declaredFeatures: ["InPlacePodVerticalScalingInitContainers"] });

  test.each([
    { name: "one that fits", object: placed("2"), nodes: [node()], want: ALLOWED },
    { name: "one past the Node's size", object: placed("3"), nodes: [node()], want: denied("requests 3 of cpu") },
    { name: "one past its size on 1.35", object: placed("3"), nodes: [node()], version: "1.35", want: ALLOWED },
    {
      name: "one on Windows",
      object: placed("2"),
      nodes: [node({ "kubernetes.io/os": "windows" })],
      want: denied("Linux"),
    },
    { name: "one on a missing Node", object: placed("2"), nodes: [], want: denied("does not exist") },
    { name: "an init container's, if declared", object: placed("1", "2"), nodes: [declaring], want: ALLOWED },
    {
      name: "an init container's, if not",
      object: placed("1", "2"),
      nodes: [node()],
      want: denied("does not declare"),
    },
  ])("$name", async ({ object, nodes, version = "1.36", want }) => {
    const options = { kubernetesVersion: version, resources: nodes };
    const oldObject = await admitted(placed("1"), options);

    expect(await admit(object, options, { oldObject, subResource: "resize" })).toMatchObject(want);
  });
});

describe("DRAAdminAccess", () => {
  const spec = { devices: { requests: [{ name: "a", exactly: { deviceClassName: "gpu", adminAccess: true } }] } };
  const claim = objectOf("resource.k8s.io/v1/ResourceClaim", "gpu", { spec });
  const template = objectOf("resource.k8s.io/v1/ResourceClaimTemplate", "gpu", { spec: { spec } });
  const labels = { "resource.kubernetes.io/admin-access": "true" };

  test.each([claim, template])("refuses a $kind in a namespace without the label", async (object) => {
    const causes = [{ field: "spec.devices.requests[0].adminAccess", reason: "FieldValueForbidden" }];

    expect(await admit(object)).toMatchObject({ status: { code: 422, details: { causes } } });
  });

  test("admits a claim in a namespace with the label", async () => {
    const resources = [objectOf("v1/Namespace", "default", { metadata: { labels } })];

    expect(await admit(claim, { resources })).toMatchObject(ALLOWED);
  });
});
