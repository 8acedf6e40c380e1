// Requests that are not about one stored object of their own kind: reviews, scales and deletions.
import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/admission.ts";
import { definitionOf, INTEGER, struct, widget } from "../support/definitions.ts";
import { writesOfKind } from "./support/manifest.ts";
import { deployment, job, pod } from "./support/workloads.ts";

const faultsOf = ({ status }) => status && [status.code, ...(status.details?.causes ?? []).map(({ field }) => field)];

describe("a review", () => {
  const spec = { user: "dev", resourceAttributes: { verb: "get", resource: "pods" } };
  const review = writesOfKind("authorization.k8s.io/v1/SubjectAccessReview", { metadata: {}, spec });
  review.admits("one without a name, and gives it no uid", {}, { "metadata.uid": undefined });
  review.refuses("a name", { "metadata.name": "a" }, "metadata Invalid");
  review.refuses("no subject", { "spec.user": undefined }, "spec.user Invalid");
  review.refuses("two questions", { "spec.nonResourceAttributes": {} }, "spec.nonResourceAttributes Invalid");
  writesOfKind("authentication.k8s.io/v1/TokenReview").refuses("no token", {}, "400");
});

describe("a Scale", () => {
  const scale = (replicas: number) => ({
    apiVersion: "autoscaling/v1",
    kind: "Scale",
    metadata: { name: "web" },
    spec: { replicas },
  });
  const rules = { "x-kubernetes-validations": [{ rule: "self.replicas <= self.most" }] };
  const definition = definitionOf(
    struct({ spec: { ...struct({ replicas: { ...INTEGER, maximum: 5 }, most: INTEGER }), ...rules } }),
    {
      subresources: { scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" } },
    },
  );
  const parent = widget({ metadata: { name: "web", namespace: "default" }, spec: { replicas: 1, most: 3 } });
  const byResource = { oldObject: scale(1), resource: { group: "example.com", version: "v1", resource: "widgets" } };

  async function scaleTo(replicas: number, request: object, resources: object[] = []) {
    const admission = await createAdmission({ resources: [definition, ...resources] });
    return admission.admit({ operation: "UPDATE", subResource: "scale", object: scale(replicas), ...request });
  }

  test.each([
    { name: "admits a count that the parent allows", to: 3, request: { oldObject: parent } },
    { name: "applies the rules of a given parent", to: 4, request: { oldObject: parent }, want: [422, "spec"] },
    { name: "looks the parent up", to: 4, request: byResource, stored: [parent], want: [422, "spec"] },
    { name: "applies the schema without a parent", to: 6, request: byResource, want: [422, "spec.replicas"] },
    { name: "refuses a negative count", to: -1, request: byResource, want: [422, ".spec.replicas"] },
    { name: "refuses a parent that cannot be scaled", to: 1, request: { oldObject: pod }, want: [400] },
  ])("$name", async ({ to, request, stored, want }) => {
    expect(faultsOf(await scaleTo(to, request, stored))).toEqual(want);
  });

  test("says that it could not apply the rules", async () => {
    expect((await scaleTo(4, byResource)).warnings).toEqual([expect.stringContaining("rules were not checked")]);
  });

  test("is answered as its parent now reads", async () => {
    const { object } = await scaleTo(2, { oldObject: deployment });
    expect(object).toMatchObject({ spec: { replicas: 2 }, status: { replicas: 0, selector: "app=web" } });
  });
});

describe("a deletion", async () => {
  const seen = [];
  const watcher = {
    name: "watcher",
    match: { operations: ["DELETE"] },
    validate: ({ request }) => void seen.push(request.options),
  };
  const admission = await createAdmission({ plugins: [watcher] });
  const remove = (oldObject: object, options?: object) => admission.admit({ operation: "DELETE", oldObject, options });
  const priorityClass = (name: string) => ({
    apiVersion: "scheduling.k8s.io/v1",
    kind: "PriorityClass",
    metadata: { name },
  });

  test.each([
    { name: "admits a user's PriorityClass", old: priorityClass("urgent") },
    { name: "refuses a system PriorityClass", old: priorityClass("system-node-critical"), want: [403] },
    {
      name: "refuses an unknown policy",
      old: pod,
      options: { propagationPolicy: "All" },
      want: [422, "propagationPolicy"],
    },
  ])("$name", async ({ old, options, want }) => {
    expect(faultsOf(await remove(old, options))).toEqual(want);
  });

  test("warns that a Job's Pods stay, unless it is told what to do with them", async () => {
    expect((await remove(job)).warnings).toEqual([expect.stringMatching(/^propagationPolicy: /)]);
    expect((await remove(job, { propagationPolicy: "Orphan" })).warnings).toEqual([]);
  });

  test("shows validators that a Pod on no node goes at once", async () => {
    await remove(pod, { gracePeriodSeconds: 5 });
    expect(seen.at(-1)).toEqual({ gracePeriodSeconds: 0 });
  });
});
