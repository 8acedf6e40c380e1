import { describe } from "vitest";
import { job } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const [START, END] = ["2020-01-01T00:00:00Z", "2020-01-02T00:00:00Z"];
const conditions = (...types: string[]) => types.map((type) => ({ type, status: "True" }));
const complete = { startTime: START, completionTime: END, conditions: conditions("SuccessCriteriaMet", "Complete") };

const statusOf = (spec = {}, stored = {}) =>
  writesOf({ ...job, spec: { ...job.spec, ...spec } })
    .on("JobManagedBy")
    .at("status")
    .updating(stored)
    .through("status");

describe("a Job's status", () => {
  const status = statusOf();
  status.admits("completion", { "": complete });
  status.refuses("more ready than active", { "": { ready: 2, active: 1 } }, ".ready Invalid");
  status.refuses("completion with active Pods", { "": { ...complete, active: 1 } }, ".active Invalid");
  status.refuses(
    "completion without its time",
    { "": complete, ".completionTime": undefined },
    ".completionTime Required",
  );
  status.refuses(
    "an end before the start",
    { "": { ...complete, startTime: END, completionTime: START } },
    ".completionTime Invalid",
  );
  status.refuses(
    "Failed without FailureTarget",
    { "": { startTime: START, conditions: conditions("Failed") } },
    ".conditions Invalid",
  );
  status.refuses(
    "a Pod that is counted twice",
    { ".uncountedTerminatedPods": { succeeded: ["a"], failed: ["a"] } },
    ".uncountedTerminatedPods.failed[0] Duplicate",
  );
  status.refuses("indexes in a Job that has none", { ".completedIndexes": "0" }, ".completedIndexes Invalid");

  statusOf({}, { "": complete }).refuses("taking completion back", { "": { startTime: START } }, ".conditions Invalid");
  statusOf({}, { ".failed": 2 }).refuses("fewer failures", { ".failed": 1 }, ".failed Invalid");
  statusOf({}, { ".startTime": START }).until(35).refuses("a new start", { ".startTime": END }, ".startTime Required");
  const started = statusOf({}, { ".startTime": START }).until(35);
  started.refuses("a start half a second later", { ".startTime": START.replace("Z", ".5Z") }, ".startTime Required");
  started.admits("the same start with a fraction of 0", { ".startTime": START.replace("Z", ".000Z") });
  statusOf({}, { "": complete }).refuses(
    "an end half a second later",
    { ".completionTime": END.replace("Z", ".5Z") },
    ".completionTime Invalid",
  );
  statusOf({ suspend: true }, { ".startTime": START }).admits("a new start while suspended", { ".startTime": END });

  const indexed = statusOf({ completionMode: "Indexed", completions: 5, backoffLimitPerIndex: 1 });
  indexed.admits("indexes apart", { "": { completedIndexes: "0,2-3", failedIndexes: "1,4" } });
  indexed.refuses("an index past the end", { ".completedIndexes": "5" }, ".completedIndexes Invalid");
  indexed.refuses(
    "an index in both lists",
    { "": { completedIndexes: "0,2-4", failedIndexes: "1,3" } },
    ".failedIndexes Invalid",
  );
});
