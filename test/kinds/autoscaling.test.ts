import { describe, expect, test } from "vitest";
import { createAdmission } from "../../src/admission.ts";
import { writesOfKind } from "./support/manifest.ts";

const fields = { spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 3 } };
const spec = writesOfKind("autoscaling/v2/HorizontalPodAutoscaler", fields).at("spec");
const cpu = { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } } };
const exported = { "metadata.annotations[autoscaling.alpha.kubernetes.io/conditions]": "[]" };

describe("an autoscaler", () => {
  const v1 = writesOfKind("autoscaling/v1/HorizontalPodAutoscaler", fields).at("spec");
  spec.admits("the least one, with defaults", {}, { ".minReplicas": 1, ".metrics": [cpu], ".behavior": undefined });
  spec.refuses("crossed bounds", { ".minReplicas": 4 }, ".maxReplicas Invalid");
  spec
    .off("HPAScaleToZero")
    .refuses("scaling to zero", { ".minReplicas": 0 }, ".minReplicas Invalid", ".metrics Forbidden");
  spec
    .since(34)
    .refuses(
      "a target without a group",
      { ".scaleTargetRef.apiVersion": undefined },
      ".scaleTargetRef.apiVersion Invalid",
    );
  spec.until(33).admits("a target without a group before 1.34", { ".scaleTargetRef.apiVersion": undefined });
  spec.admits("v1's annotations, and drops them", exported, { "metadata.annotations": undefined });
  v1.admits("an exported v1, without its status", exported, {
    "metadata.annotations": undefined,
    ".targetCPUUtilizationPercentage": 80,
  });
  v1.refuses(
    "a v1 target of 0, at v2's path",
    { ".targetCPUUtilizationPercentage": 0 },
    ".metrics[0].resource.target.averageUtilization Invalid",
  );
});

describe("an autoscaler's metric", () => {
  const metric = spec.with({ ".metrics": [cpu] }).at(".metrics[0]");
  const external = { type: "External", external: { metric: { name: "queue" }, target: { type: "Value" } } };
  metric.refuses("a source that its type does not name", { ".type": "Pods" }, ".pods Required");
  metric.refuses("two targets", { ".resource.target.averageValue": "1" }, ".resource.target.averageValue Forbidden");
  metric.refuses("no amount", { "": external }, ".external.target.averageValue Required");
});

describe("an autoscaler's behavior", () => {
  const up = spec.at(".behavior.scaleUp");
  up.admits(
    "one direction, and fills in both",
    { ".selectPolicy": "Min" },
    {
      ".stabilizationWindowSeconds": 0,
      ".policies[0]": { type: "Pods", value: 4, periodSeconds: 15 },
      "spec.behavior.scaleDown": {
        selectPolicy: "Max",
        policies: [{ type: "Percent", value: 100, periodSeconds: 15 }],
      },
    },
  );
  up.refuses("a window over an hour", { ".stabilizationWindowSeconds": 3601 }, ".stabilizationWindowSeconds Invalid");
  up.refuses(
    "an empty policy",
    { ".policies": [{}] },
    ".policies[0].type NotSupported",
    ".policies[0].value Invalid",
    ".policies[0].periodSeconds Invalid",
  );
  up.refuses("an empty list of policies, which is not defaulted", { ".policies": [] }, ".policies Required");
  up.since(33)
    .off("HPAConfigurableTolerance")
    .admits("a tolerance, and drops it", { ".tolerance": "-1" }, { ".tolerance": undefined });
});

test("refuses to scale below zero", async () => {
  const admission = await createAdmission({ kubernetesVersion: "1.34" });
  const scale = (replicas) => ({
    apiVersion: "autoscaling/v1",
    kind: "Scale",
    metadata: { name: "web" },
    spec: { replicas },
  });
  const resource = { group: "apps", version: "v1", resource: "deployments" };

  const result = await admission.admit({
    operation: "UPDATE",
    resource,
    subResource: "scale",
    object: scale(-1),
    oldObject: scale(1),
  });

  expect(result).toMatchObject({ allowed: false, status: { details: { causes: [{ field: "spec.replicas" }] } } });
});
