import { expect, test } from "vitest";
import { loadPack } from "../../schemas/index.ts";
import { PACKS } from "../../schemas/shipped.ts";
import { createAdmission } from "../../src/admission.ts";
import { kindNameOf } from "../../src/kube/objects.ts";
import { removalOf } from "../../src/release/removed.ts";
import { postern } from "../support/cli.ts";
import { configMap } from "../support/objects.ts";

const BETA = "resource.k8s.io/v1beta1";
const named = (apiVersion: string, kind: string) => ({ apiVersion, kind, metadata: { name: "one" }, spec: {} });
const deviceClass = named(BETA, "DeviceClass");

async function refusal(object, options = {}): Promise<string | undefined> {
  const result: any = await (await createAdmission({ kubernetesVersion: "1.34", ...options })).admit({ object });
  return result.status?.code === 404 ? result.status.message : undefined;
}

test.each([
  [{}, false],
  [{ [BETA]: true }, true],
  [{ [`${BETA}/deviceclasses`]: true }, true],
  [{ [`${BETA}/resourceclaims`]: true }, false],
  [{ "api/beta": true }, true],
  [{ "api/alpha": true }, false],
  [{ "api/all": true, "api/beta": false }, false],
  [{ [BETA]: true, "api/all": false }, true],
  [{ [BETA]: true, [`${BETA}/deviceclasses`]: false }, false],
  [{ "lifecycle.k8s.io/v1alpha1": true }, false],
])("with %j, a beta API is served: %s", async (runtimeConfig, isServed) => {
  expect((await refusal(deviceClass, { runtimeConfig })) === undefined).toBe(isServed);
});

test.each(["v1", "api/v1", "/v1", "v1/configmaps", "api/ga"])("%s turns a core kind off", async (key) => {
  expect(await refusal(configMap(), { runtimeConfig: { [key]: false } })).toContain("is turned off");
});

test.each([
  [{ "resource.k8s.io": true }, "is not GROUP/VERSION"],
  [{ "resources.k8s.io/v1beta1": true }, "did you mean resource.k8s.io?"],
  [{ "example.com/v1": false }, 'no built-in group "example.com"'],
  [{ [BETA]: "true" }, "runtimeConfig"],
])("%j is refused", async (runtimeConfig: any, message) => {
  await expect(createAdmission({ kubernetesVersion: "1.34", runtimeConfig })).rejects.toThrow(message);
});

test.each([
  [BETA, "DeviceClass", "1.34", "turned off on Kubernetes 1.34: use resource.k8s.io/v1, or set"],
  [BETA, "DeviceClass", "1.33", `turned off on Kubernetes 1.33: set ${BETA}=true`],
  ["resource.k8s.io/v1", "DeviceClass", "1.33", "resource.k8s.io/v1beta2, which runtimeConfig can turn on"],
  ["policy/v1beta1", "PodSecurityPolicy", "1.34", "removed in Kubernetes 1.25: label namespaces"],
  ["extensions/v1beta1", "Ingress", "1.34", "removed in Kubernetes 1.22: use networking.k8s.io/v1"],
  ["autoscaling/v2beta2", "HorizontalPodAutoscaler", "1.37", "removed in Kubernetes 1.26: use autoscaling/v2"],
  ["events.k8s.io/v1beta1", "Event", "1.37", "use events.k8s.io/v1"],
  ["resource.k8s.io/v1alpha3", "PodSchedulingContext", "1.37", "1.32: nothing replaces it"],
])("%s %s on %s says: %s", async (apiVersion, kind, kubernetesVersion, message) => {
  expect(await refusal(named(apiVersion, kind), { kubernetesVersion })).toContain(message);
});

test("the last beta that was on by default still is, in 1.31", async () => {
  const object = named("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema");
  expect(await refusal(object, { kubernetesVersion: "1.31" })).toBeUndefined();
});

test.each(Object.keys(PACKS))("on %s, mutating policies are read in every version", async (kubernetesVersion) => {
  for (const version of ["v1", "v1beta1", "v1alpha1"]) {
    const object = named(`admissionregistration.k8s.io/${version}`, "MutatingAdmissionPolicy");
    expect(await refusal(object, { kubernetesVersion })).toBeUndefined();
  }
});

test("every kind that a release has lost is listed as removed by it", async () => {
  const packs = await Promise.all(Object.keys(PACKS).map((version) => loadPack(version)));
  for (const [index, { kinds, kubernetesVersion }] of packs.entries()) {
    const lost = (packs[index - 1]?.kinds ?? []).filter((old) => !kinds.map(kindNameOf).includes(kindNameOf(old)));
    const unlisted = lost.filter(({ apiVersion, kind }) => `1.${removalOf(apiVersion, kind)}` !== kubernetesVersion);
    expect(unlisted.map(kindNameOf)).toEqual([]);
  }
});

test.each([
  [[], {}, 1],
  [[`--runtime-config=api/alpha=false,${BETA}`], {}, 0],
  [[], { [BETA]: true }, 0],
  [[`--runtime-config=${BETA}=false`], { [BETA]: true }, 1],
  [["--runtime-config=api/all=yes"], {}, 2],
])("check %j, with %j in postern.yaml, exits with %i", async (flags, runtimeConfig, code) => {
  const files = { "postern.yaml": { version: 1, runtimeConfig }, "class.json": deviceClass };
  expect((await postern(["check", "class.json", ...flags], { files })).code).toBe(code);
});
