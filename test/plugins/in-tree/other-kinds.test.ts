import { describe, expect, test } from "vitest";
import { ALLOWED, admit, admitted, claim, denied, objectOf } from "../objects.ts";

const storageClass = (name, fields = {}) =>
  objectOf("storage.k8s.io/v1/StorageClass", name, { provisioner: "example.com/disk", ...fields });

describe("DefaultStorageClass", () => {
  const marked = (name, creationTimestamp, prefix = "storageclass") =>
    storageClass(name, {
      metadata: { creationTimestamp, annotations: { [`${prefix}.kubernetes.io/is-default-class`]: "true" } },
    });

  test.each([
    { name: "none without a default", resources: [storageClass("a")], want: undefined },
    { name: "the first of two defaults by name", resources: [marked("b"), marked("a")], want: "a" },
    {
      name: "the newest default",
      resources: [marked("a", "2024-01-01T00:00:00Z"), marked("b", "2025-01-01T00:00:00Z")],
      want: "b",
    },
    { name: "a default by the beta annotation", resources: [marked("a", undefined, "storageclass.beta")], want: "a" },
    { name: "none to a claim that asks for none", resources: [marked("a")], spec: { storageClassName: "" }, want: "" },
    {
      name: "none beside the claim's annotation",
      resources: [marked("a")],
      annotations: { "volume.beta.kubernetes.io/storage-class": "x" },
      want: undefined,
    },
  ])("gives $name", async ({ resources, spec, annotations, want }) => {
    expect((await admitted(claim(spec, { annotations }), { resources })).spec.storageClassName).toBe(want);
  });
});

test.each([
  { annotations: undefined, want: "edge" },
  { annotations: { "kubernetes.io/ingress.class": "old" }, want: undefined },
])("DefaultIngressClass gives $want to an Ingress annotated $annotations", async ({ annotations, want }) => {
  const metadata = { annotations: { "ingressclass.kubernetes.io/is-default-class": "true" } };
  const resources = [
    objectOf("networking.k8s.io/v1/IngressClass", "edge", { metadata, spec: { controller: "example.com/edge" } }),
  ];
  const spec = { defaultBackend: { service: { name: "web", port: { number: 80 } } } };
  const ingress = objectOf("networking.k8s.io/v1/Ingress", "web", { metadata: { annotations }, spec });
  expect((await admitted(ingress, { resources })).spec.ingressClassName).toBe(want);
});

test.each([
  { own: ["example.com/a"], want: ["example.com/a", "kubernetes.io/pvc-protection"] },
  { own: ["kubernetes.io/pvc-protection"], want: ["kubernetes.io/pvc-protection"] },
])("StorageObjectInUseProtection completes $own", async ({ own, want }) => {
  expect((await admitted(claim({}, { finalizers: own }))).metadata.finalizers).toEqual(want);
});

test.each([
  { storageClassName: "elastic", storage: "2Gi", want: ALLOWED },
  { storageClassName: "fixed", storage: "2Gi", want: denied("does not set allowVolumeExpansion") },
  { storageClassName: "fixed", storage: "1024Mi", want: ALLOWED },
  { storageClassName: "absent", storage: "2Gi", want: denied("does not exist") },
  { storageClassName: "", storage: "2Gi", want: denied("had no StorageClass") },
])(
  "PersistentVolumeClaimResize judges $storage in class '$storageClassName'",
  async ({ storageClassName, storage, want }) => {
    const resources = [storageClass("elastic", { allowVolumeExpansion: true }), storageClass("fixed")];
    const oldObject = { ...claim({ storageClassName }), status: { phase: "Bound" } };
    const grown = claim({ storageClassName, resources: { requests: { storage } } });
    expect(await admit(grown, { resources }, { oldObject })).toMatchObject(want);
  },
);

test("TaintNodesByCondition taints a new Node once", async () => {
  const taints = [{ key: "node.kubernetes.io/not-ready", effect: "NoSchedule" }];
  expect((await admitted(objectOf("v1/Node", "n"))).spec.taints).toEqual(taints);
  expect((await admitted(objectOf("v1/Node", "n", { spec: { taints } }))).spec.taints).toEqual(taints);
});

describe("NamespaceLifecycle", () => {
  const settings = objectOf("v1/ConfigMap", "settings", { metadata: { namespace: "leaving" } });
  const resources = [objectOf("v1/Namespace", "leaving", { status: { phase: "Terminating" } })];

  test("refuses a new object in a terminating namespace, with the cause that controllers look for", async () => {
    const { status } = await admit(settings, { resources });
    expect(status).toMatchObject({
      code: 403,
      details: { causes: [{ reason: "NamespaceTerminating", field: "metadata.namespace" }] },
    });
  });

  test("lets an object there be updated", async () => {
    expect(await admit(settings, { resources }, { oldObject: settings })).toMatchObject(ALLOWED);
  });

  test("answers 404 if the cluster lacks the namespace", async () => {
    const cluster = { get: () => undefined, list: () => [] };
    expect(await admit(settings, { cluster })).toMatchObject(denied('"leaving" does not exist', 404));
  });

  test.each([
    { name: "kube-system", want: denied("cannot be deleted") },
    { name: "kube-node-lease", want: ALLOWED },
  ])("judges deleting $name", async ({ name, want }) => {
    expect(
      await admit(undefined, {}, { operation: "DELETE", oldObject: objectOf("v1/Namespace", name) }),
    ).toMatchObject(want);
  });
});
