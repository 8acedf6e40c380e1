// Gates that are on by default, on a cluster that has turned them off.
import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { job, pod, statefulSet } from "../kinds/support/workloads.ts";

const [container] = pod.spec.containers;
const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });
const withContainer = (fields) => withSpec(pod, { containers: [{ ...container, ...fields }] });
const core = (kind, spec) => ({ apiVersion: "v1", kind, metadata: { name: "web" }, spec });
const indexed = { completionMode: "Indexed", completions: 2 };
const term = { topologyKey: "zone", labelSelector: {} };

async function admit(featureGates, request, resources = []) {
  return (await createAdmission({ kubernetesVersion: "1.31", featureGates, resources })).admit(request);
}

test.each([
  {
    gate: "SidecarContainers",
    field: '"restartPolicy":"Always"',
    object: withSpec(pod, {
      restartPolicy: "Never",
      initContainers: [{ name: "log", image: "log:1", restartPolicy: "Always" }],
    }),
  },
  {
    gate: "PodLifecycleSleepAction",
    field: "lifecycle",
    object: withContainer({ lifecycle: { preStop: { sleep: { seconds: 1 } } } }),
  },
  {
    gate: "MatchLabelKeysInPodAffinity",
    field: "matchLabelKeys",
    object: withSpec(pod, {
      affinity: {
        podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ ...term, matchLabelKeys: ["app"] }] },
      },
    }),
  },
  {
    gate: "NodeInclusionPolicyInPodTopologySpread",
    field: "nodeTaintsPolicy",
    object: withSpec(pod, {
      topologySpreadConstraints: [
        { ...term, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule", nodeTaintsPolicy: "Honor" },
      ],
    }),
  },
  {
    gate: "RecursiveReadOnlyMounts",
    field: "recursiveReadOnly",
    object: withSpec(
      withContainer({ volumeMounts: [{ name: "data", mountPath: "/data", recursiveReadOnly: "Disabled" }] }),
      { volumes: [{ name: "data" }] },
    ),
  },
  { gate: "JobPodReplacementPolicy", field: "podReplacementPolicy", object: job },
  {
    gate: "JobSuccessPolicy",
    field: "successPolicy",
    object: withSpec(job, { ...indexed, successPolicy: { rules: [{ succeededCount: 1 }] } }),
  },
  {
    gate: "JobBackoffLimitPerIndex",
    field: "backoffLimitPerIndex",
    object: withSpec(job, { ...indexed, backoffLimitPerIndex: 1 }),
  },
  { gate: "StatefulSetAutoDeletePVC", field: "persistentVolumeClaimRetentionPolicy", object: statefulSet },
  {
    gate: "ServiceTrafficDistribution",
    field: "trafficDistribution",
    object: core("Service", { ports: [{ port: 80 }], trafficDistribution: "PreferClose" }),
  },
  {
    gate: "AnyVolumeDataSource",
    field: "dataSourceRef",
    object: core("PersistentVolumeClaim", {
      accessModes: ["ReadWriteOnce"],
      resources: { requests: { storage: "1Gi" } },
      dataSource: { kind: "PersistentVolumeClaim", name: "seed" },
    }),
  },
])("without $gate, the object has no $field", async ({ gate, field, object }) => {
  const [on, off] = [await admit({}, { object }), await admit({ [gate]: false }, { object })];

  expect([on.allowed, off.allowed]).toEqual([true, true]);
  expect(JSON.stringify(on.object)).toContain(field);
  expect(JSON.stringify(off.object)).not.toContain(field);
});

describe("a gate decides the verdict", () => {
  const annotations = { "controller.kubernetes.io/pod-deletion-cost": "high" };
  const service = core("Service", { ports: [{ port: 80 }] });
  const balanced = { ...service, status: { loadBalancer: { ingress: [{ hostname: "web.example" }] } } };
  const widget = (spec) => ({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "web" }, spec });
  const resources = [
    {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "widgets.example.com" },
      spec: {
        group: "example.com",
        scope: "Namespaced",
        names: { kind: "Widget", plural: "widgets" },
        versions: [
          {
            name: "v1",
            served: true,
            storage: true,
            schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "integer", maximum: 1 } } } },
          },
        ],
      },
    },
    {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name: "shop", labels: { "pod-security.kubernetes.io/enforce": "restricted" } },
    },
  ];
  const securityContext = {
    runAsUser: 0,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ["ALL"] },
    seccompProfile: { type: "RuntimeDefault" },
  };

  test.each([
    {
      gate: "PodDeletionCost",
      admitsIf: false,
      request: { object: { ...pod, metadata: { name: "web", annotations } } },
    },
    {
      gate: "AllowServiceLBStatusOnNonLB",
      admitsIf: true,
      request: { operation: "UPDATE", subResource: "status", object: balanced, oldObject: service },
    },
    {
      gate: "CRDValidationRatcheting",
      admitsIf: true,
      request: { operation: "UPDATE", object: widget(2), oldObject: widget(2) },
    },
    {
      gate: "UserNamespacesPodSecurityStandards",
      admitsIf: true,
      request: { namespace: "shop", object: withSpec(withContainer({ securityContext }), { hostUsers: false }) },
    },
  ])("$gate admits only if $admitsIf", async ({ gate, admitsIf, request }) => {
    const isAllowed = async (isOn) =>
      (await admit({ UserNamespacesSupport: true, [gate]: isOn }, request, resources)).allowed;

    expect([await isAllowed(admitsIf), await isAllowed(!admitsIf)]).toEqual([true, false]);
  });
});
