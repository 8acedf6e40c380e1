import { expect, test } from "vitest";
import { clusterApi } from "../../src/plugins/index.ts";
import { ALLOWED, admit, crd, denied, objectOf } from "./objects.ts";

const GROUPS = { KubeadmControlPlaneTemplate: "controlplane", KubeadmConfigTemplate: "bootstrap" };
const MARK = { "topology.cluster.x-k8s.io/dry-run": "" };
const TOPOLOGY = { dryRun: true, annotations: MARK };
const BAD_METADATA = { labels: { "not a key": "x" } };

function send(kind, { spec, old, metadata, oldMetadata, annotations, oldAnnotations, dryRun, options }) {
  const kindName = `${GROUPS[kind] ?? "infrastructure"}.cluster.x-k8s.io/v1beta2/${kind}`;
  const template = (spec, metadata, annotations) =>
    objectOf(kindName, "workers", { metadata: { annotations }, spec: { template: { metadata, spec } } });
  const oldObject = old && template(old, oldMetadata, oldAnnotations);
  return admit(
    template(spec, metadata, annotations),
    { resources: [crd(kindName)], plugins: [clusterApi(options)] },
    { oldObject, dryRun },
  );
}

const CHANGE = { old: { image: "a" }, spec: { image: "b" } };
const REFUSED = denied("spec.template.spec.image", 422);

test.each([
  { name: "a real request", want: REFUSED },
  { name: "a real request with the annotation", annotations: MARK, want: REFUSED },
  { name: "a dry run", dryRun: true, want: REFUSED },
  { name: "a dry run with the annotation", ...TOPOLOGY, want: ALLOWED },
  { name: "a dry run whose old object has the annotation", dryRun: true, oldAnnotations: MARK, want: REFUSED },
  { name: "a dry run whose template has the annotation", dryRun: true, metadata: { annotations: MARK }, want: REFUSED },
])("a changed machine template in $name", async ({ want, ...request }) => {
  expect(await send("DevMachineTemplate", { ...CHANGE, ...request })).toMatchObject(want);
});

test.each([
  ["DockerMachineTemplate", REFUSED, ALLOWED],
  ["DevClusterTemplate", REFUSED, REFUSED],
  ["DockerClusterTemplate", REFUSED, REFUSED],
  ["KubeadmControlPlaneTemplate", REFUSED, REFUSED],
  ["KubeadmConfigTemplate", ALLOWED, ALLOWED],
  ["OtherMachineTemplate", ALLOWED, ALLOWED],
])("a changed %s, really and in a topology dry run", async (kind, really, inDryRun) => {
  expect(await send(kind, CHANGE)).toMatchObject(really);
  expect(await send(kind, { ...CHANGE, ...TOPOLOGY })).toMatchObject(inDryRun);
});

test("another provider's kind is frozen by an option", async () => {
  const options = {
    machineTemplates: [
      { kind: "infrastructure.cluster.x-k8s.io/*/OtherMachineTemplate", except: ["spec.template.spec.tags"] },
    ],
  };
  expect(await send("OtherMachineTemplate", { ...CHANGE, options })).toMatchObject(REFUSED);
  expect(await send("OtherMachineTemplate", { ...CHANGE, ...TOPOLOGY, options })).toMatchObject(ALLOWED);
  expect(await send("OtherMachineTemplate", { old: {}, spec: { tags: ["a"] }, options })).toMatchObject(ALLOWED);
});

const ENDPOINT = { controlPlaneEndpoint: { port: 6443 } };
const PULL = { nodeRegistration: { imagePullPolicy: "IfNotPresent" } };
const FORMER = { format: "cloud-config", initConfiguration: PULL, joinConfiguration: PULL };
const discovery = (exec) => ({ discovery: { file: { kubeConfig: { user: { exec } } } } });

test.each([
  { kind: "DevMachineTemplate", spec: undefined, want: { backend: { docker: {} } } },
  { kind: "DevMachineTemplate", spec: { backend: { inMemory: {} } }, want: { backend: { inMemory: {} } } },
  {
    kind: "DevClusterTemplate",
    spec: { controlPlaneEndpoint: { port: 0 } },
    want: { backend: { docker: {} }, ...ENDPOINT },
  },
  { kind: "DevClusterTemplate", spec: { backend: { inMemory: {} } }, want: { backend: { inMemory: {} } } },
  {
    kind: "DockerClusterTemplate",
    spec: { failureDomains: [{ name: "a" }, { name: "b", controlPlane: true }] },
    want: {
      failureDomains: [
        { name: "a", controlPlane: false },
        { name: "b", controlPlane: true },
      ],
      ...ENDPOINT,
    },
  },
  { kind: "KubeadmControlPlaneTemplate", spec: {}, old: {}, want: {} },
  { kind: "KubeadmConfigTemplate", spec: {}, dryRun: true, want: {} },
  { kind: "KubeadmConfigTemplate", spec: { format: "ignition" }, ...TOPOLOGY, want: { ...FORMER, format: "ignition" } },
  {
    kind: "KubeadmConfigTemplate",
    spec: { joinConfiguration: discovery({}) },
    ...TOPOLOGY,
    want: { ...FORMER, joinConfiguration: { ...PULL, ...discovery({}) } },
  },
  {
    kind: "KubeadmConfigTemplate",
    spec: { joinConfiguration: discovery({ command: "x" }) },
    ...TOPOLOGY,
    want: {
      ...FORMER,
      joinConfiguration: { ...PULL, ...discovery({ command: "x", apiVersion: "client.authentication.k8s.io/v1" }) },
    },
  },
])("$kind defaults $spec", async ({ kind, want, ...request }) => {
  expect((await send(kind, request)).object.spec.template.spec).toEqual(want);
});

const rollout = (maxSurge) => ({ rollout: { strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge } } } });
const ROLLOUT = denied("spec.template.spec.rollout", 422);

test.each([
  { kind: "DevMachineTemplate", old: {}, spec: {}, want: ALLOWED },
  { kind: "DevMachineTemplate", old: {}, spec: { backend: { inMemory: {} } }, want: denied("backend.inMemory", 422) },
  { kind: "DockerClusterTemplate", old: {}, spec: ENDPOINT, want: ALLOWED },
  { kind: "KubeadmControlPlaneTemplate", old: { kubeadmConfigSpec: FORMER }, spec: {}, want: ALLOWED },
  { kind: "KubeadmControlPlaneTemplate", old: {}, spec: { kubeadmConfigSpec: FORMER }, want: ALLOWED },
  { kind: "KubeadmControlPlaneTemplate", old: rollout(1), spec: {}, want: ALLOWED },
  { kind: "KubeadmControlPlaneTemplate", old: {}, spec: rollout(1), want: ROLLOUT },
  { kind: "KubeadmControlPlaneTemplate", old: rollout("1"), spec: {}, want: ROLLOUT },
  { kind: "KubeadmControlPlaneTemplate", old: rollout(1), spec: rollout(0), want: ROLLOUT },
])("$kind from $old to $spec", async ({ kind, want, ...request }) => {
  expect(await send(kind, request)).toMatchObject(want);
});

const BAD_LABEL = denied("spec.template.metadata.labels", 422);
const UNSORTED = [{ name: "b" }, { name: "a" }];

test.each([
  { name: "a new template's bad label", kind: "KubeadmControlPlaneTemplate", metadata: BAD_METADATA, want: BAD_LABEL },
  { name: "a label that is no text", kind: "KubeadmConfigTemplate", metadata: { labels: { a: 1 } }, want: BAD_LABEL },
  {
    name: "a bad label in a topology dry run",
    kind: "DevMachineTemplate",
    old: {},
    metadata: BAD_METADATA,
    oldMetadata: BAD_METADATA,
    ...TOPOLOGY,
    want: BAD_LABEL,
  },
  {
    name: "a cluster template's new bad label",
    kind: "DevClusterTemplate",
    old: {},
    metadata: BAD_METADATA,
    want: BAD_LABEL,
  },
  {
    name: "a cluster template's old bad label",
    kind: "DevClusterTemplate",
    old: {},
    metadata: BAD_METADATA,
    oldMetadata: BAD_METADATA,
    want: ALLOWED,
  },
  {
    name: "new unsorted domains",
    kind: "DevClusterTemplate",
    spec: { backend: { docker: { failureDomains: UNSORTED } } },
    want: denied("spec.template.spec.backend.docker.failureDomains", 422),
  },
  {
    name: "old unsorted domains",
    kind: "DockerClusterTemplate",
    spec: { failureDomains: UNSORTED },
    old: { failureDomains: UNSORTED },
    want: ALLOWED,
  },
])("$name", async ({ kind, want, ...request }) => {
  expect(await send(kind, { spec: {}, ...request })).toMatchObject(want);
});
