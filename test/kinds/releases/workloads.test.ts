import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";
import { job, statefulSet } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

describe("a StatefulSet's strategy", () => {
  const strategy = writesOf(statefulSet).at("spec.updateStrategy");
  const most = strategy.on("MaxUnavailableStatefulSet").at(".rollingUpdate.maxUnavailable");
  most.admits("no maxUnavailable, and sets 1", {}, { "": 1 });
  most.admits("a percentage", { "": "50%" }, { "": "50%" });
  for (const value of [0, "0%", "101%", -1, "a"])
    most.refuses(`a maxUnavailable of ${value}`, { "": value }, " Invalid");
  strategy.off("StatefulSetRecreateStrategy").refuses("Recreate", { ".type": "Recreate" }, " Invalid");
  strategy.on("StatefulSetRecreateStrategy").admits("Recreate", { ".type": "Recreate" });
});

describe("a suspended Job", () => {
  const suspended = writesOf(job).with({ "spec.suspend": true });
  const cpu = { "spec.template.spec.containers[0].resources.requests.cpu": "2" };
  const place = { "spec.template.spec.nodeSelector.pool": "a" };
  const started = { "status.startTime": "2030-01-01T00:00:00Z" };
  const stopped = { ...started, "status.conditions": [{ type: "Suspended", status: "True" }] };
  suspended.until(35).updating().refuses("other resources", cpu, "spec.template Invalid");
  suspended.until(35).updating(stopped).refuses("another place after it has run", place, "spec.template Invalid");

  const mutable = suspended.since(36);
  mutable.updating().admits("other resources", cpu);
  mutable.updating(stopped).admits("other resources and another place after it has run", { ...cpu, ...place });
  mutable.updating(started).refuses("other resources before it has stopped", cpu, "spec.template Invalid");
  mutable.updating({ "status.active": 1 }).refuses("other resources while a Pod runs", cpu, "spec.template Invalid");
  mutable
    .updating()
    .refuses("a new image", { "spec.template.spec.containers[0].image": "web:2" }, "spec.template.spec Invalid");
});

describe("an autoscaler", () => {
  const spec = { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 3 };
  const autoscaler = writesOfKind("autoscaling/v2/HorizontalPodAutoscaler", { spec });
  const external = { type: "External", external: { metric: { name: "queue" }, target: { type: "Value", value: "1" } } };
  autoscaler
    .on("HPAScaleToZero")
    .admits("scaling to zero by a queue", { "spec.minReplicas": 0, "spec.metrics": [external] });
  autoscaler
    .on("HPAScaleToZero")
    .refuses("scaling to zero by cpu", { "spec.minReplicas": 0 }, "spec.metrics Forbidden");
  autoscaler
    .on("HPAConfigurableTolerance")
    .refuses(
      "a tolerance below 0",
      { "spec.behavior.scaleUp.tolerance": "-1" },
      "spec.behavior.scaleUp.tolerance Invalid",
    );
  autoscaler.until(36).admits("one, without a generation", {}, { "metadata.generation": undefined });
  autoscaler
    .since(37)
    .updating()
    .admits("a change, and counts it", { "spec.maxReplicas": 4 }, { "metadata.generation": 2 });
});
