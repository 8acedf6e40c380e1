import type { KubeObject } from "../kube/objects.ts";

/** The fields that events.k8s.io renamed, by their names in the core API. */
const RENAMED = {
  involvedObject: "regarding",
  message: "note",
  reportingComponent: "reportingController",
  source: "deprecatedSource",
  count: "deprecatedCount",
  firstTimestamp: "deprecatedFirstTimestamp",
  lastTimestamp: "deprecatedLastTimestamp",
};

export function toCoreEvent(event: KubeObject): KubeObject {
  // The core API writes these even when they are empty.
  const core: KubeObject = { reportingComponent: "", reportingInstance: "", ...event, apiVersion: "v1" };
  for (const [name, newer] of Object.entries(RENAMED)) {
    if (event[newer] !== undefined) core[name] = event[newer];
    delete core[newer];
  }
  return core;
}

export function fromCoreEvent(core: KubeObject): KubeObject {
  const event: KubeObject = { ...core, apiVersion: "events.k8s.io/v1" };
  for (const [name, newer] of Object.entries(RENAMED)) {
    if (core[name] !== undefined && core[name] !== "") event[newer] = core[name];
    delete event[name];
  }
  if (!event.reportingInstance) delete event.reportingInstance;
  return event;
}
