// What createApp's options may hold.
import * as v from "valibot";
import { isObject } from "../kube/json.ts";
import * as is from "../options/shapes.ts";
import { fields, key, listOf, text, wholeNumber } from "../options/shapes.ts";
import { admissionKeys } from "../pipeline/load/options.ts";
import { isStrong, TOO_SHORT } from "./callers.ts";
import type { Limits } from "./load/limits.ts";

export function appOptions(): v.GenericSchema {
  const guarded = is.where(
    callers(),
    (lists) => Object.values(lists).some((list) => typeof list === "function" || list?.length),
    "give tokens, clientNames or secretPaths",
  );
  return fields({ ...commonOptions(), callers: v.optional(guarded) });
}

export function manyClustersOptions(): v.GenericSchema {
  const name = is.matching(/^[a-z0-9][\w.-]{0,252}$/i, 'letters, digits, "-", "_" and ".", as a name goes into a URL');
  // A reader is never shared: it would show one cluster's objects to another.
  const { cluster: _, authorize: __, ...shared } = admissionKeys();
  return fields({
    ...commonOptions(),
    clusters: is.mapOf(cluster(), name),
    defaults: v.optional(fields(shared)),
    allowAnonymous: v.optional(is.flag()),
    maxLoadedClusters: v.optional(wholeNumber(1)),
  });
}

/** Also `server.limits` in postern.yaml. */
export function limits(): v.GenericSchema<unknown, Partial<Limits>> {
  return fields({
    maxBodyBytes: key(wholeNumber(1), "A larger request gets 413."),
    maxBytesInFlight: key(wholeNumber(1), "With more than this being read or judged, a request gets 429."),
    maxRequestsInFlight: key(wholeNumber(1), "With this many in progress, a request gets 429."),
    bodyTimeoutMs: key(wholeNumber(1), "A body that takes longer to arrive gets 408."),
  });
}

function commonOptions(): v.ObjectEntries {
  return { limits: v.optional(limits()), admit: v.optional(is.flag()), metrics: v.optional(is.flag()) };
}

function cluster(): v.GenericSchema {
  const notLoaded = v.check(
    (value) => !(isObject(value) && "admit" in value && "update" in value),
    "give the options of createAdmission(), not its result",
  );
  const options = fields({
    ...admissionKeys(),
    cluster: v.optional(v.function("give a function that makes the reader")),
    callers: v.optional(callers()),
  });
  return v.pipe(v.unknown(), notLoaded, options);
}

function callers() {
  const secrets = v.union(
    [listOf(is.where(text(), isStrong, TOO_SHORT)), v.function()],
    is.expected("a list, or a function that gives one"),
  );
  return fields({
    tokens: v.optional(secrets),
    clientNames: v.optional(listOf(text())),
    secretPaths: v.optional(secrets),
  });
}
