import { expect, test } from "vitest";
import { ALLOWED, admit, admitted, claim, container, denied, objectOf, pod } from "../objects.ts";

const limitedBy = (...limits) => ({ resources: [objectOf("v1/LimitRange", "bounds", { spec: { limits } })] });
const using = (request, limit, fields = {}) =>
  container({ resources: { requests: request && { cpu: request }, limits: limit && { cpu: limit } }, ...fields });

test("fills only the gaps, and records them as the server does", async () => {
  const options = limitedBy({
    type: "Container",
    default: { cpu: "1", memory: "1Gi" },
    defaultRequest: { cpu: "100m" },
  });
  const sent = pod({ containers: [using("200m")], initContainers: [container({ name: "init" })] });

  const { metadata, spec } = await admitted(sent, options);

  expect(spec.containers[0].resources).toEqual({
    limits: { cpu: "1", memory: "1Gi" },
    requests: { cpu: "200m", memory: "1Gi" },
  });
  expect(metadata.annotations["kubernetes.io/limit-ranger"]).toBe(
    "LimitRanger plugin set: memory request for container app; cpu, memory limit for container app; " +
      "cpu, memory request for init container init; cpu, memory limit for init container init",
  );
});

const BOUNDS = { type: "Container", min: { cpu: "100m" }, max: { cpu: "2" } };
const RATIO = { type: "Container", maxLimitRequestRatio: { cpu: "2" } };
const POD_MAX = { type: "Pod", max: { cpu: "1" } };
const half = (fields) => using("600m", "600m", fields);

test.each([
  { name: "on both bounds", item: BOUNDS, spec: { containers: [using("100m", "2")] }, want: ALLOWED },
  {
    name: "under the minimum",
    item: BOUNDS,
    spec: { containers: [using("99m")] },
    want: denied("at least 100m, but has 99m"),
  },
  {
    name: "over the maximum",
    item: BOUNDS,
    spec: { initContainers: [using("1", "3", { name: "init" })] },
    want: denied('container "init"'),
  },
  { name: "on the ratio", item: RATIO, spec: { containers: [using("500m", "1")] }, want: ALLOWED },
  { name: "over the ratio", item: RATIO, spec: { containers: [using("499m", "1")] }, want: denied("at most 2 times") },
  { name: "without a request for the ratio", item: RATIO, spec: {}, want: denied("more than 0, but has none") },
  { name: "without a limit for the pod's maximum", item: POD_MAX, spec: {}, want: denied("but has none") },
  {
    name: "whose init container runs alone",
    item: POD_MAX,
    spec: { containers: [half()], initContainers: [half({ name: "i" })] },
    want: ALLOWED,
  },
  {
    name: "whose sidecar adds up",
    item: POD_MAX,
    spec: { containers: [half()], initContainers: [half({ name: "i", restartPolicy: "Always" })] },
    want: denied("1200m"),
  },
  {
    name: "with a pod-level limit",
    item: POD_MAX,
    spec: { containers: [half()], resources: { limits: { cpu: "2" } } },
    want: denied("but has 2"),
  },
])("a pod $name", async ({ item, spec, want }) => {
  expect(await admit(pod(spec), limitedBy(item))).toMatchObject(want);
});

test.each([
  { storage: "1G", want: denied("at least 1Gi") },
  { storage: "2Gi", want: ALLOWED },
  { storage: "3Gi", want: denied("request of at most 2Gi") },
])("a claim for $storage", async ({ storage, want }) => {
  const options = limitedBy({ type: "PersistentVolumeClaim", min: { storage: "1Gi" }, max: { storage: "2Gi" } });
  expect(await admit(claim({ resources: { requests: { storage } } }), options)).toMatchObject(want);
});

test("leaves a pod that is older than the range alone", async () => {
  const oldObject = await admitted(pod());
  expect(await admit(oldObject, limitedBy(POD_MAX, BOUNDS), { oldObject })).toMatchObject(ALLOWED);
});

test("holds only in its own namespace", async () => {
  expect(await admit(pod({}, { namespace: "other" }), limitedBy(POD_MAX))).toMatchObject(ALLOWED);
});

test("a container's default request becomes the pod-level request too", async () => {
  const limits = [{ type: "Container", max: { memory: "4Gi" } }];
  const resources = [objectOf("v1/LimitRange", "limits", { spec: { limits } })];
  const { spec } = await admitted(pod({ resources: { limits: { cpu: "8" } } }), { resources });
  expect(spec.resources.requests).toEqual({ cpu: "8", memory: "4Gi" });
});
