import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";

describe("an Event", () => {
  const core = writesOfKind("v1/Event", { involvedObject: { kind: "Node", name: "node-1" } });
  const event = writesOfKind("events.k8s.io/v1/Event", {
    regarding: { kind: "Pod", name: "web", namespace: "shop" },
    eventTime: "2020-01-02T03:04:05.000000Z",
    reportingController: "example.com/scheduler",
    reportingInstance: "scheduler-0",
    action: "Bind",
    reason: "Scheduled",
    type: "Normal",
  });
  core.admits("an old client's, with next to nothing", {});
  core.refuses(
    "an old client's about another namespace",
    { "involvedObject.namespace": "shop" },
    "involvedObject.namespace Invalid",
  );
  core.refuses("an old client's without a name", { "metadata.name": undefined }, "metadata.name Required");
  core.refuses(
    "the wrong namespace, before it looks for a name",
    { "involvedObject.namespace": "shop", "metadata.name": undefined },
    "involvedObject.namespace Invalid",
  );
  event.refuses("no action", { action: undefined }, "action Required");
  event.refuses("a long note", { note: "a".repeat(1025) }, "message Invalid");
  event.refuses("a deprecated count", { deprecatedCount: 1 }, "count Invalid");
  event.refuses(
    "a series of one",
    { series: { count: 1 } },
    "series.count Invalid",
    "series.lastObservedTime Required",
  );
  event.updating().refuses("another note", { note: "again" }, "message Invalid");
  event.updating().admits("a series", { series: { count: 2, lastObservedTime: "2020-01-02T03:04:06.000000Z" } });
});
