import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";

describe("a LimitRange", () => {
  const limit = writesOfKind("v1/LimitRange", { spec: { limits: [{ type: "Container" }] } }).at("spec.limits[0]");
  limit.admits(
    "bounds, and takes its defaults from them",
    { ".max": { cpu: "2" }, ".min": { memory: "1Mi" } },
    { ".default": { cpu: "2" }, ".defaultRequest": { cpu: "2", memory: "1Mi" } },
  );
  limit.refuses(
    "a request over its limit",
    { ".default.cpu": "1", ".defaultRequest.cpu": "2" },
    ".defaultRequest[cpu] Invalid",
  );
  limit.refuses(
    "overcommitted devices",
    { ".default[example.com/gpu]": "2", ".defaultRequest[example.com/gpu]": "1" },
    ".defaultRequest[example.com/gpu] Invalid",
  );
  limit.refuses("a ratio below 1", { ".maxLimitRequestRatio.cpu": "500m" }, ".maxLimitRequestRatio[cpu] Invalid");
  limit.refuses(
    "a ratio that the bounds rule out",
    { ".min.cpu": "1", ".max.cpu": "2", ".maxLimitRequestRatio.cpu": "3" },
    ".maxLimitRequestRatio[cpu] Invalid",
  );
  limit.admits("a ratio past 64 bits, which counts as 0", {
    ".min.cpu": "1",
    ".max.cpu": "2",
    ".maxLimitRequestRatio.cpu": "10E",
  });
  limit.refuses("a default for Pods", { ".type": "Pod", ".default.cpu": "1" }, ".default Forbidden");
  limit.refuses("claims without a size", { ".type": "PersistentVolumeClaim" }, ".limits Required");
  limit.refuses("one type twice", { "spec.limits[1]": { type: "Container" } }, "spec.limits[1].type Duplicate");
});

describe("a ResourceQuota", () => {
  const spec = writesOfKind("v1/ResourceQuota", { spec: { hard: { pods: "2" } } }).at("spec");
  const selector = spec.at(".scopeSelector.matchExpressions");
  spec.admits("a tiny amount, rounded up", { ".hard.cpu": "0.0001" }, { ".hard.cpu": "1m" });
  spec.refuses("an unknown resource", { ".hard.gpu": "1" }, ".hard[gpu] Invalid");
  spec.refuses("half a Pod", { ".hard.pods": "1.5" }, ".hard[pods] Invalid");
  spec.refuses("opposite scopes", { ".scopes": ["Terminating", "NotTerminating"] }, ".scopes Invalid");
  spec.refuses("a resource outside the scope", { ".scopes": ["BestEffort"], ".hard.cpu": "1" }, ".scopes Invalid");
  selector.refuses("In without values", { "[0]": { scopeName: "PriorityClass", operator: "In" } }, ".values Required");
  selector.refuses(
    "a negated scope",
    { "[0]": { scopeName: "BestEffort", operator: "DoesNotExist" } },
    ".operator Invalid",
  );
  spec.updating().refuses("other scopes", { ".scopes": ["BestEffort"] }, ".scopes Invalid");
});

describe("a PodDisruptionBudget", () => {
  const spec = writesOfKind("policy/v1/PodDisruptionBudget", { spec: { minAvailable: 1 } }).at("spec");
  spec.admits("the least one", {}, { "status.disruptionsAllowed": 0, "metadata.generation": 1 });
  spec.admits("a dot as the prefix of its name", { "metadata.generateName": "." });
  spec.refuses("both bounds", { ".maxUnavailable": 1 }, " Invalid");
  spec.refuses("over 100%", { ".minAvailable": "101%" }, ".minAvailable Invalid");
  spec.refuses(
    "a number in quotes, before its labels",
    { ".minAvailable": "1", "metadata.labels.a": "a b" },
    ".minAvailable Invalid",
  );
  spec.updating().refuses("a negative bound on update", { ".minAvailable": -1 }, ".minAvailable Invalid");
});
