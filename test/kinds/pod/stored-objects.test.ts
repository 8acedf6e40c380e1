// Objects that no server of the chosen version would have stored, and packs newer than the rules.
import { describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/admission.ts";
import { deployment, pod, statefulSet } from "../support/workloads.ts";

const [web] = pod.spec.containers;
const withPods = (manifest, spec) => ({
  ...manifest,
  spec: { ...manifest.spec, template: { ...manifest.spec.template, spec: { ...pod.spec, ...spec } } },
});

describe("a fault that the stored object has too", () => {
  const selector = { matchLabels: { a: "a b" } };
  test.each([
    {
      name: "a host's sysctl",
      manifest: deployment,
      spec: { hostNetwork: true, securityContext: { sysctls: [{ name: "net.a" }] } },
    },
    {
      name: "part of a huge page",
      manifest: deployment,
      spec: { containers: [{ ...web, resources: { limits: { cpu: "1", "hugepages-2Mi": "1Mi" } } }] },
    },
    {
      name: "a malformed spread selector",
      manifest: deployment,
      spec: {
        topologySpreadConstraints: [
          { maxSkew: 1, topologyKey: "a", whenUnsatisfiable: "DoNotSchedule", labelSelector: selector },
        ],
      },
    },
    { name: "any fault in a StatefulSet's Pods", manifest: statefulSet, spec: { containers: [{ name: "A" }] } },
  ])("blocks no update: $name", async ({ manifest, spec }) => {
    const admission = await createAdmission({ kubernetesVersion: "1.34" });
    const object = withPods(manifest, spec);

    expect(await admission.admit({ operation: "UPDATE", object, oldObject: manifest })).toMatchObject({
      allowed: false,
    });
    expect(await admission.admit({ operation: "UPDATE", object, oldObject: object })).toMatchObject({ allowed: true });
  });
});

test("keeps a disabled field that the stored object uses", async () => {
  const admission = await createAdmission({ kubernetesVersion: "1.32" });
  const object = withPods(deployment, { hostUsers: false });

  const result = await admission.admit({ operation: "UPDATE", object, oldObject: object });

  expect(result.object.spec.template.spec.hostUsers).toBe(false);
});

test("refuses a new finalizer on an object that is being deleted", async () => {
  const admission = await createAdmission({ kubernetesVersion: "1.34" });
  const terminating = (finalizers) => ({
    ...deployment,
    metadata: { name: "web", deletionTimestamp: "2020-01-02T03:04:05Z", finalizers },
  });

  const result = await admission.admit({
    operation: "UPDATE",
    object: terminating(["a.b/c", "a.b/d"]),
    oldObject: terminating(["a.b/c"]),
  });

  expect(result.status.details.causes).toMatchObject([{ field: "metadata.finalizers", reason: "FieldValueForbidden" }]);
});
