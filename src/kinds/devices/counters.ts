// The counters from which the partitions of one physical device draw. Paths start inside a slice's spec.
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault } from "../../kube/names.ts";
import type { Gates } from "../../release/gates.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkName, checkRequiredName } from "../checks/values.ts";
import { shortened } from "./parts.ts";
import type { Counters, SliceSpec } from "./types.ts";

const MAX_SETS = 8;
const MAX_SETS_OF_DEVICE = 2;
const MAX_COUNTERS = 32;

export function checkCounters(spec: SliceSpec, gates: Gates, errors: FieldErrors): void {
  const { sharedCounters, devices } = spec;
  errors.each("sharedCounters", sharedCounters, ({ name, counters }) => checkSet("name", name, counters, errors));
  checkDistinct("sharedCounters", sharedCounters, "name", ({ name }) => name, errors);
  errors.each("devices", devices, ({ consumesCounters: uses }) => {
    errors.each("consumesCounters", uses, ({ counterSet, counters }) =>
      checkSet("counterSet", counterSet, counters, errors),
    );
    checkDistinct("consumesCounters", uses, "counterSet", ({ counterSet }) => counterSet, errors);
  });
  (gates.splitsCountersFromDevices ? checkKeptApart : checkKeptTogether)(spec, errors);
}

function checkSet(field: string, name: string, counters: Counters | undefined, errors: FieldErrors): void {
  checkRequiredName(field, name, dnsLabelFault, errors);
  const names = Object.keys(counters ?? {});
  if (names.length === 0) errors.required("counters");
  if (names.length > MAX_COUNTERS) errors.tooMany("counters", names.length, MAX_COUNTERS);
  for (const counter of names) checkName(`counters[${shortened(counter, 63)}]`, counter, dnsLabelFault, errors);
}

/** A pool has its counters in some slices, and its devices in others. */
function checkKeptApart({ sharedCounters, devices }: SliceSpec, errors: FieldErrors): void {
  if (sharedCounters && devices) errors.invalid("", undefined, "put sharedCounters and devices in separate slices");
  const sets = sharedCounters?.length ?? 0;
  if (sets > MAX_SETS) errors.tooMany("sharedCounters", sets, MAX_SETS);
  errors.each("devices", devices, ({ consumesCounters: uses = [] }) => {
    if (uses.length > MAX_SETS_OF_DEVICE) errors.tooMany("consumesCounters", uses.length, MAX_SETS_OF_DEVICE);
  });
}

/** On older servers, a device draws from the counters of its own slice. */
function checkKeptTogether({ sharedCounters = [], devices }: SliceSpec, errors: FieldErrors): void {
  const total = sharedCounters.flatMap(({ counters }) => Object.keys(counters ?? {})).length;
  if (total > MAX_COUNTERS) errors.invalid("sharedCounters", total, `expected at most ${MAX_COUNTERS} counters in all`);
  const sets = new Map(sharedCounters.map(({ name, counters }) => [name, counters ?? {}]));
  errors.each("devices", devices, ({ consumesCounters }) => {
    errors.each("consumesCounters", consumesCounters, ({ counterSet, counters }) => {
      const shared = sets.get(counterSet);
      const stray = shared && Object.keys(counters ?? {}).find((name) => !Object.hasOwn(shared, name));
      if (!shared) errors.invalid("counterSet", counterSet, "the slice's sharedCounters have no such set");
      else if (stray !== undefined) errors.invalid("counters", stray, "the set has no such counter");
    });
  });
}
