import { describe } from "vitest";
import { deployment } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(deployment).at("spec");

describe("a new Deployment", () => {
  spec.admits(
    "the least one, with defaults",
    {},
    { ".replicas": 1, ".revisionHistoryLimit": 10, ".progressDeadlineSeconds": 600, "metadata.generation": 1 },
  );
  spec.admits("a status, and drops it", { status: { replicas: 3 } }, { status: {} });
  spec.admits("no replicas", { ".replicas": 0 }, { ".replicas": 0 });
  spec.refuses("negative replicas", { ".replicas": -1 }, ".replicas Invalid");
  spec.refuses("a negative history", { ".revisionHistoryLimit": -1 }, ".revisionHistoryLimit Invalid");
  spec.refuses("a deadline within minReadySeconds", { ".minReadySeconds": 600 }, ".progressDeadlineSeconds Invalid");
  spec.refuses("no selector", { ".selector": undefined }, ".selector Required", ".template.metadata.labels Invalid");
  spec.refuses("an empty selector", { ".selector": {} }, ".selector Invalid");
  spec.refuses(
    "a selector that misses the template",
    { ".selector.matchLabels.app": "db" },
    ".template.metadata.labels Invalid",
  );
  spec.refuses(
    "a malformed selector, and looks no further",
    { ".selector.matchLabels.app": "a b", ".template.spec.containers": [] },
    ".selector Invalid",
    ".selector.matchLabels Invalid",
  );
  spec.refuses(
    "Pods that end",
    { ".template.spec.restartPolicy": "Never" },
    ".template.spec.restartPolicy NotSupported",
  );
  spec.refuses(
    "Pods with a deadline",
    { ".template.spec.activeDeadlineSeconds": 1 },
    ".template.spec.activeDeadlineSeconds Forbidden",
  );
});

describe("a Deployment's strategy", () => {
  const strategy = spec.at(".strategy");
  const rolling = strategy.at(".rollingUpdate");
  strategy.admits(
    "none, and rolls by quarters",
    {},
    { "": { type: "RollingUpdate", rollingUpdate: { maxSurge: "25%", maxUnavailable: "25%" } } },
  );
  strategy.admits("Recreate", { ".type": "Recreate" }, { ".rollingUpdate": undefined });
  strategy.refuses(
    "Recreate with rollingUpdate",
    { "": { type: "Recreate", rollingUpdate: {} } },
    ".rollingUpdate Forbidden",
  );
  strategy.refuses("an unknown type", { ".type": "Canary" }, " NotSupported");
  rolling.admits("a surge over 100%", { ".maxSurge": "200%" });
  rolling.refuses("more than 100% unavailable", { ".maxUnavailable": "101%" }, ".maxUnavailable Invalid");
  rolling.refuses("a number in quotes", { ".maxSurge": "1" }, ".maxSurge Invalid");
  rolling.refuses("no room to roll", { ".maxSurge": "0%", ".maxUnavailable": 0 }, ".maxUnavailable Invalid");
});

describe("an update of a Deployment", () => {
  const update = spec.updating();
  update.admits(
    "a new image, as a new generation",
    { ".template.spec.containers[0].image": "web:2" },
    { "metadata.generation": 2 },
  );
  update.admits(
    "a new annotation, as a new generation",
    { "metadata.annotations.a": "b" },
    { "metadata.generation": 2 },
  );
  update.admits("a new label, in the same generation", { "metadata.labels.a": "b" }, { "metadata.generation": 1 });
  update.refuses(
    "a new selector",
    { ".selector.matchLabels.a": "b", ".template.metadata.labels.a": "b" },
    ".selector Invalid",
  );
  spec
    .updating({ "status.replicas": 2 })
    .admits("a new status, and keeps the old", { "status.replicas": 5 }, { "status.replicas": 2 });
});
