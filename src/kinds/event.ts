// The server checks both APIs' events in the core form, and reports that form's paths.
import type { Event as CoreEvent } from "../../schemas/types/core-v1.ts";
import type { Event } from "../../schemas/types/events-v1.ts";
import type { FieldErrors } from "../kube/field-errors.ts";
import { dnsSubdomainFault, pathSegmentFault, qualifiedNameFault } from "../kube/names.ts";
import type { ObjectHeader } from "../kube/objects.ts";
import { changedFields, checkImmutable, isUnchanged, withFraction } from "./checks/changes.ts";
import { byteLength, checkName } from "./checks/values.ts";
import { defineKind } from "./define-kind.ts";
import { toCoreEvent } from "./event-versions.ts";

const MAX_WORD_BYTES = 128;
const MAX_MESSAGE_BYTES = 1024;

export const coreEvent = defineKind<ObjectHeader & CoreEvent>({
  name: pathSegmentFault,
  allowsBareFinalizers: true,

  // The server gets to a new event's metadata only if all else is sound.
  precheck(event, errors, { old }) {
    if (!old) checkEvent(event, "reportingComponent", errors);
  },

  checkUpdate: (event, _old, errors) => checkEvent(event, "reportingComponent", errors),
});

export const event = defineKind<ObjectHeader & Event>({
  name: dnsSubdomainFault,

  check(object, errors, { old }) {
    const core = coreForm(object);
    checkEvent(core, "reportingController", errors);
    if (!old) checkNewEvent(core, errors);
    if (!isUnchanged(object.series, old?.series)) errors.at("series", object.series, checkSeries);
  },

  checkUpdate(object, old, errors, { sent, isRewritten }) {
    const [now, before] = [coreForm(object), coreForm(old)];
    const given = isRewritten ? undefined : (sent as Event | undefined);
    now.firstTimestamp = withFraction(now.firstTimestamp, given?.deprecatedFirstTimestamp);
    now.lastTimestamp = withFraction(now.lastTimestamp, given?.deprecatedLastTimestamp);
    for (const field of changedFields(now, before) as (keyof CoreEvent)[]) {
      const step = field === "reportingComponent" ? "reportingController" : field;
      if (field !== "metadata" && field !== "series") checkImmutable(step, now[field], before[field], errors);
    }
  },
});

function coreForm(event: ObjectHeader & Event): CoreEvent {
  return toCoreEvent({ regarding: {}, ...event }) as unknown as CoreEvent;
}

function checkEvent(event: CoreEvent, reporterField: string, errors: FieldErrors): void {
  const { metadata, eventTime, involvedObject, reportingComponent } = event;
  const homes = involvedObject.namespace
    ? [involvedObject.namespace]
    : ["default", ...(eventTime ? ["kube-system"] : [])];
  if (!homes.includes(metadata.namespace ?? "") && !(eventTime && involvedObject.namespace)) {
    errors.invalid("involvedObject.namespace", involvedObject.namespace, "expected the event's own namespace");
  }
  // An event without a time comes from an old client, and needs nothing more.
  if (!eventTime) return;
  if (!reportingComponent) errors.required(reporterField);
  checkName(reporterField, reportingComponent, qualifiedNameFault, errors);
  for (const field of ["reportingInstance", "action", "reason", "message"] as const) {
    const most = field === "message" ? MAX_MESSAGE_BYTES : MAX_WORD_BYTES;
    if (!event[field] && field !== "message") errors.required(field);
    if (byteLength(event[field] ?? "") > most) errors.invalid(field, undefined, `expected at most ${most} bytes`);
  }
}

function checkNewEvent(event: CoreEvent, errors: FieldErrors): void {
  const { eventTime, type, source } = event;
  if (!eventTime) errors.required("eventTime");
  if (type !== "Normal" && type !== "Warning") errors.invalid("type", type, "expected Normal or Warning");
  for (const field of ["firstTimestamp", "lastTimestamp", "count", "source"] as const) {
    const isSet = field === "source" ? source?.component || source?.host : event[field];
    if (isSet) errors.invalid(field, undefined, "a new event cannot have the deprecated fields");
  }
}

function checkSeries({ count, lastObservedTime }: NonNullable<Event["series"]>, errors: FieldErrors): void {
  if (count < 2) errors.invalid("count", count, "expected 2 or more");
  if (!lastObservedTime) errors.required("lastObservedTime");
}
