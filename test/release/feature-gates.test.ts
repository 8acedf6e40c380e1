import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { GATE_HISTORY } from "../../src/release/gate-history.ts";
import { gatesOf } from "../../src/release/gates.ts";
import { pod } from "../kinds/support/workloads.ts";
import { postern } from "../support/cli.ts";

const load = (kubernetesVersion, featureGates) => createAdmission({ kubernetesVersion, featureGates });
const withImage = { ...pod, spec: { ...pod.spec, volumes: [{ name: "data", image: { reference: "data:1" } }] } };

describe("featureGates", () => {
  // ImageVolume is alpha in 1.31, beta in 1.33, on by default in 1.35, and stable in 1.36.
  test.each([
    { version: "1.34", gates: { ImageVolume: true }, isOn: true },
    { version: "1.35", gates: { ImageVolume: false }, isOn: false },
    { version: "1.32", gates: { AllAlpha: true }, isOn: true },
    { version: "1.32", gates: { AllBeta: true }, isOn: false },
    { version: "1.32", gates: { AllAlpha: true, ImageVolume: false }, isOn: false },
    { version: "1.33", gates: { AllAlpha: true }, isOn: false },
    { version: "1.33", gates: { AllBeta: true }, isOn: true },
    { version: "1.35", gates: { AllAlpha: false }, isOn: true },
    { version: "1.35", gates: { AllBeta: false }, isOn: false },
    { version: "1.36", gates: { AllBeta: false }, isOn: true },
  ])("$gates on $version: ImageVolume is $isOn", async ({ version, gates, isOn }) => {
    const { object } = await (await load(version, gates)).admit({ object: withImage });

    expect("volumes" in object.spec).toBe(isOn);
  });

  test.each([
    { name: "a gate of the kubelet", version: "1.34", gates: { MemoryQoS: true } },
    { name: "a locked gate at its value", version: "1.36", gates: { ImageVolume: true } },
    { name: "a gate without rules at its default", version: "1.36", gates: { WorkloadWithJob: false } },
    { name: "AllAlpha at its default", version: "1.37", gates: { AllAlpha: false } },
    {
      name: "AllAlpha less the gates without rules",
      version: "1.36",
      gates: { AllAlpha: true, WorkloadWithJob: false, DRANodeAllocatableResources: false },
    },
  ])("takes $name", async ({ version, gates }) => {
    await expect(load(version, gates)).resolves.toBeDefined();
  });

  test.each([
    { gates: { ImageVolumes: true }, error: /"ImageVolumes" is not a feature gate.*did you mean "ImageVolume"/ },
    { gates: { countsPodGeneration: false }, error: /is not a feature gate/ },
    { gates: { ImageVolume: "true" }, error: /true or false/ },
    { gates: { ImageVolume: false }, error: /locked to true in Kubernetes 1.36/ },
    { gates: { GitRepoVolumeDriver: true }, error: /locked to false/ },
    { gates: { HPAGeneration: true }, error: /came in 1.37/ },
    { gates: { PodHostIPs: true }, error: /removed in 1.32/ },
    { gates: { WorkloadWithJob: true }, error: /Postern lacks the rules/ },
    { gates: { AllAlpha: true }, error: /turns on DRANodeAllocatableResources and WorkloadWithJob/ },
    { version: "1.37", gates: { AllBeta: true }, error: /name each gate/ },
    { gates: ["ImageVolume"], error: /expected names and booleans/ },
  ])("refuses $gates", async ({ version = "1.36", gates, error }) => {
    await expect(load(version, gates)).rejects.toThrow(error);
  });

  test("a gate that a rule asks is one of Kubernetes' own, or starts in lower case", () => {
    const known = Object.values(GATE_HISTORY).flatMap(({ added }) => added.split(/\s+/));

    expect(Object.keys(gatesOf(37, {})).filter((gate) => /^[A-Z]/.test(gate) && !known.includes(gate))).toEqual([]);
  });
});

describe("an object that predates strict addresses", () => {
  const policy = (...ranges) => ({
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name: "web" },
    spec: { egress: [{ to: ranges.map((cidr) => ({ ipBlock: { cidr } })) }] },
  });

  test.each([
    { added: "10.1.0.0/16", allowed: true },
    { added: "10.1.0.1/16", allowed: false },
  ])("keeps its own, and adding $added: allowed is $allowed", async ({ added, allowed }) => {
    const { admit } = await load("1.36", {});

    const result = await admit({
      operation: "UPDATE",
      object: policy("10.0.0.1/8", added),
      oldObject: policy("10.0.0.1/8"),
    });

    expect(result.allowed).toBe(allowed);
  });
});

describe("postern check", () => {
  const files = { "postern.yaml": 'version: 1\nkubernetesVersion: "1.34"\nfeatureGates: {ImageVolume: true}\n' };
  // It is refused where image volumes are kept, and admitted where they are dropped.
  const faulty = { ...pod, spec: { ...pod.spec, volumes: [{ name: "data", image: {} }] } };
  const check = (...flags) => postern(["check", ...flags], { files, stdin: JSON.stringify(faulty) });

  test("follows the gates of postern.yaml", async () => {
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining("image.reference") });
  });

  test("puts its flag over them", async () => {
    expect(await check("--feature-gates", "EnvFiles=true, ImageVolume=false")).toMatchObject({ code: 0 });
  });

  test("refuses a gate without a value", async () => {
    expect(await check("--feature-gates", "EnvFiles")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Name=true"),
    });
  });
});

describe("a gate that is on before its time", () => {
  test.each([true, false])("an unsafe deletion with a grace period: refused if the gate is %s", async (isOn) => {
    const options = { ignoreStoreReadErrorWithClusterBreakingPotential: true, gracePeriodSeconds: 1 };
    const { admit } = await load("1.33", { AllowUnsafeMalformedObjectDeletion: isOn });

    expect((await admit({ operation: "DELETE", oldObject: pod, options })).allowed).toBe(!isOn);
  });

  test.each([
    { version: "1.33", allowed: false },
    { version: "1.34", allowed: true },
  ])("a Pod's own resources that leave out a container's request, on $version", async ({ version, allowed }) => {
    const containers = [{ ...pod.spec.containers[0], resources: { requests: { cpu: "1" } } }];
    const { admit } = await load(version, { PodLevelResources: true });

    expect((await admit({ object: { ...pod, spec: { containers, resources: {} } } })).allowed).toBe(allowed);
  });
});
