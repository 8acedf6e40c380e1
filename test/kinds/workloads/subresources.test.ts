import { describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/admission.ts";
import { daemonSet, deployment, job, replicaSet, statefulSet } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const statusOf = (manifest: object) => writesOf(manifest).updating().through("status").at("status");

describe("a workload's status", () => {
  statusOf(deployment).admits(
    "counts, and ignores the spec and labels",
    { "": { replicas: 2, readyReplicas: 1 }, "spec.replicas": 5, "metadata.labels.a": "b" },
    { ".replicas": 2, "spec.replicas": 1, "metadata.labels": undefined },
  );
  statusOf(replicaSet).admits("a ReplicaSet's new label", { "metadata.labels.a": "b" }, { "metadata.labels.a": "b" });
  statusOf(replicaSet)
    .since(33)
    .off("DeploymentReplicaSetTerminatingReplicas")
    .admits("terminatingReplicas, and drops it", { ".terminatingReplicas": 1 }, { ".terminatingReplicas": undefined });
  statusOf(daemonSet).refuses("a negative count of nodes", { ".numberReady": -1 }, ".numberReady Invalid");
  statusOf(job).refuses("a negative count of Pods", { ".active": -1 }, ".active Invalid");
  statusOf(statefulSet).refuses("more ready than exist", { ".readyReplicas": 1 }, ".readyReplicas Invalid");
  statusOf(deployment).refuses(
    "more available than ready",
    { "": { replicas: 1, availableReplicas: 1 } },
    ".availableReplicas Invalid",
  );
  statusOf(deployment)
    .updating({ ".collisionCount": 1 })
    .refuses("fewer collisions", { ".collisionCount": 0 }, ".collisionCount Invalid");
});

describe("subresources with a kind of their own", async () => {
  const admission = await createAdmission({ kubernetesVersion: "1.34" });
  const metadata = { name: "web" };
  const scale = (replicas: number) => ({ apiVersion: "autoscaling/v1", kind: "Scale", metadata, spec: { replicas } });
  const resource = { group: "apps", version: "v1", resource: "deployments" };
  const scaling = (to: number) => ({
    operation: "UPDATE",
    resource,
    subResource: "scale",
    object: scale(to),
    oldObject: scale(1),
  });
  const binding = (target) => ({
    subResource: "binding",
    object: { apiVersion: "v1", kind: "Binding", metadata, target },
  });
  const eviction = { subResource: "eviction", object: { apiVersion: "policy/v1", kind: "Eviction", metadata } };

  test.each([
    { name: "admits scaling to 0", request: scaling(0) },
    { name: "refuses scaling below 0", request: scaling(-1), code: 422 },
    {
      name: "refuses a Scale with a negative generation",
      request: { ...scaling(1), object: { ...scale(1), metadata: { ...metadata, generation: -1 } } },
      code: 422,
    },
    { name: "admits a binding to a node", request: binding({ name: "a" }) },
    { name: "refuses a binding to nothing", request: binding({}), code: 422 },
    { name: "refuses a binding to another kind", request: binding({ kind: "Pod", name: "a" }), code: 422 },
    { name: "admits an eviction", request: eviction },
    { name: "refuses an eviction that names another Pod", request: { ...eviction, name: "db" }, code: 400 },
  ])("$name", async ({ request, code }) => {
    const result = await admission.admit(request);

    expect(result.status?.code).toBe(code);
  });
});
