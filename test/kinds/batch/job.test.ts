import { describe } from "vitest";
import { job } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(job).at("spec");
const indexed = spec.with({ ".completionMode": "Indexed", ".completions": 4 });

describe("a new Job", () => {
  spec.admits(
    "the least one, with defaults",
    {},
    {
      ".completions": 1,
      ".parallelism": 1,
      ".backoffLimit": 6,
      ".completionMode": "NonIndexed",
      ".podReplacementPolicy": "TerminatingOrFailed",
    },
  );
  spec.admits("parallelism alone, as a work queue", { ".parallelism": 2 }, { ".completions": undefined });
  spec.refuses("a negative count", { ".backoffLimit": -1 }, ".backoffLimit Invalid");
  spec.refuses(
    "no restartPolicy",
    { ".template.spec.restartPolicy": undefined },
    ".template.spec.restartPolicy Required",
  );
  spec.refuses("an unknown mode", { ".completionMode": "Any" }, ".completionMode NotSupported");
  spec.until(31).admits("managedBy, and drops it", { ".managedBy": "queue" }, { ".managedBy": undefined });
  spec.since(32).refuses("managedBy without a domain", { ".managedBy": "queue" }, ".managedBy Invalid");
});

describe("a Job's selector", () => {
  const manual = spec.with({ ".manualSelector": true, ".template.metadata.labels.app": "web" });
  spec.admits(
    "none, and labels the Pods",
    {},
    { ".template.metadata.labels.job-name": "web", "metadata.labels.job-name": "web" },
  );
  spec.admits("the Job's own labels, and adds none", { "metadata.labels.a": "b" }, { "metadata.labels": { a: "b" } });
  spec.refuses("a name too long for a label", { "metadata.name": "a".repeat(64) }, ".template.labels Invalid");
  spec.refuses(
    "another Job's name label",
    { ".template.metadata.labels.job-name": "a" },
    ".template.metadata.labels[job-name] Invalid",
  );
  spec.refuses(
    "one without manualSelector",
    { ".selector.matchLabels.app": "web", ".template.metadata.labels.app": "web" },
    ".selector Invalid",
  );
  manual.admits(
    "a manual one",
    { ".selector.matchLabels.app": "web" },
    { ".template.metadata.labels": { app: "web" } },
  );
  manual.refuses("manualSelector without one", {}, ".selector Required", ".template.metadata.labels Invalid");
});

describe("an indexed Job", () => {
  const rule = indexed.at(".successPolicy.rules[0]");
  indexed.admits(
    "a limit for each index, and lifts the other",
    { ".backoffLimitPerIndex": 1 },
    { ".backoffLimit": 2 ** 31 - 1 },
  );
  indexed.refuses("no completions", { ".completions": undefined, ".parallelism": 2 }, ".completions Required");
  indexed.refuses("a name that is no hostname", { "metadata.name": "a.b" }, "metadata.name Invalid");
  indexed.refuses("no name", { "metadata.name": "" }, "metadata.name Required", "metadata.name Invalid");
  indexed.refuses("too many Pods at once", { ".parallelism": 100_001 }, ".parallelism Invalid");
  indexed.refuses(
    "more failed indexes than there are",
    { ".backoffLimitPerIndex": 1, ".maxFailedIndexes": 5 },
    ".maxFailedIndexes Invalid",
  );
  indexed.refuses("maxFailedIndexes alone", { ".maxFailedIndexes": 1 }, ".backoffLimitPerIndex Required");
  indexed.refuses(
    "too many failures to list",
    { ".backoffLimitPerIndex": 1, ".completions": 100_001 },
    ".maxFailedIndexes Required",
  );
  spec.refuses(
    "a limit for each index without indexes",
    { ".backoffLimitPerIndex": 1 },
    ".backoffLimitPerIndex Invalid",
  );
  spec.refuses(
    "a successPolicy without indexes",
    { ".successPolicy.rules[0].succeededCount": 1 },
    ".successPolicy Invalid",
  );
  rule.admits("indexes and a count", { "": { succeededIndexes: "0,2-3", succeededCount: 3 } });
  rule.refuses("an empty rule", { "": {} }, " Required");
  rule.refuses(
    "a count above the indexes",
    { "": { succeededIndexes: "0", succeededCount: 2 } },
    ".succeededCount Invalid",
  );
  for (const list of ["4", "2,1", "1-1", "0-1-2", "a", "0,"]) {
    rule.refuses(`the indexes ${list}`, { ".succeededIndexes": list }, ".succeededIndexes Invalid");
  }
});

describe("a podFailurePolicy", () => {
  const rule = spec
    .at(".podFailurePolicy.rules[0]")
    .with({ "": { action: "FailJob", onExitCodes: { operator: "In", values: [1] } } });
  const codes = rule.at(".onExitCodes");
  rule.admits("one, and replaces only failed Pods", {}, { "spec.podReplacementPolicy": "Failed" });
  rule.admits(
    "a condition, as True",
    { "": { action: "Ignore", onPodConditions: [{ type: "A" }] } },
    { ".onPodConditions[0].status": "True" },
  );
  rule.refuses("codes and conditions", { ".onPodConditions[0].type": "A" }, " Invalid");
  rule.refuses("FailIndex without a limit", { ".action": "FailIndex" }, ".action Invalid");
  rule.refuses(
    "Pods that restart",
    { "spec.template.spec.restartPolicy": "OnFailure" },
    "spec.template.spec.restartPolicy Invalid",
  );
  rule.refuses(
    "replacing terminating Pods",
    { "spec.podReplacementPolicy": "TerminatingOrFailed" },
    "spec.podReplacementPolicy NotSupported",
  );
  codes.refuses("code 0", { ".values": [0] }, ".values[0] Invalid");
  codes.refuses("codes out of order", { ".values": [2, 1] }, ".values Invalid");
  codes.refuses("one code twice", { ".values": [1, 1] }, ".values[1] Duplicate");
  codes.refuses("an unknown container", { ".containerName": "db" }, ".containerName Invalid");
});

describe("an update of a Job", () => {
  const update = spec.updating();
  const suspended = spec.with({ ".suspend": true }).updating();
  const placement = { ".template.spec.nodeSelector.disk": "ssd", ".template.metadata.annotations.a": "b" };
  update.admits("what may change", {
    ".parallelism": 2,
    ".suspend": true,
    ".backoffLimit": 1,
    ".ttlSecondsAfterFinished": 1,
  });
  update.refuses("a new image", { ".template.spec.containers[0].image": "web:2" }, ".template Invalid");
  update.refuses("a manager", { ".managedBy": "example.com/queue" }, ".managedBy Invalid");
  update.refuses("more completions", { ".completions": 2 }, ".completions Invalid");
  update.refuses("another mode", { ".completionMode": "Indexed" }, ".completionMode Invalid");
  indexed.updating().admits("more indexes, all at once", { ".completions": 5, ".parallelism": 5 });
  indexed.updating().refuses("more indexes alone", { ".completions": 5 }, ".completions Invalid");
  suspended.admits("a placement before the start", placement);
  suspended
    .off("MutablePodResourcesForSuspendedJobs")
    .refuses("a new image before the start", { ".template.spec.containers[0].image": "web:2" }, ".template Invalid");
  suspended
    .off("MutablePodResourcesForSuspendedJobs")
    .refuses("an empty affinity before the start", { ".template.spec.affinity.podAffinity": {} }, ".template Invalid");
  suspended
    .updating({ "status.startTime": "2020-01-02T03:04:05Z" })
    .refuses("a placement after the start", placement, ".template Invalid");
});
