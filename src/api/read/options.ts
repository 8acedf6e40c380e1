import { FieldErrors } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { refusal, unclassified } from "../errors.ts";
import { flagOf, integerOf, refuseOptions } from "../registry/query.ts";
import { compileFieldSelector } from "../selectors/fields.ts";
import { parseLabelSelector } from "../selectors/labels.ts";
import { selectableFieldsOf } from "../selectors/selectable.ts";

export interface ListOptions {
  /** Takes objects of the request's version. Absent if the request selects all. */
  readonly matches: ((object: KubeObject) => boolean) | undefined;
  /** The lowest or the exact version that is asked for, or 0 for any. */
  readonly version: number;
  /** "", `Exact` or `NotOlderThan`. */
  readonly match: string;
  readonly limit: number;
  readonly continue: string;
  readonly timeoutSeconds: number;
  readonly allowsBookmarks: boolean;
  readonly sendsInitialEvents: boolean | undefined;
}

export function listOptionsOf(call: Call): ListOptions {
  const { query, verb, name } = call.request;
  const text = (name: string): string => query.get(name) ?? "";
  const [labels, fields] = [text("labelSelector"), text("fieldSelector")];
  const hasLabels = parseLabelSelector(labels);
  const hasFields = fields ? compileFieldSelector(fields, selectableFieldsOf(call.kind)) : () => true;
  const matches = (object: KubeObject): boolean =>
    (!name || object.metadata.name === name) && hasLabels(object.metadata.labels) && hasFields(object);

  const errors = new FieldErrors();
  (verb === "watch" ? checkWatch : checkList)(query, errors);
  refuseOptions("ListOptions", errors);
  return {
    matches: labels || fields || name ? matches : undefined,
    version: requestedVersion(call),
    match: text("resourceVersionMatch"),
    // The server answers version 0 from its cache, in one page.
    limit: text("resourceVersion") === "0" && !text("continue") ? 0 : (integerOf(query, "limit") ?? 0),
    continue: text("continue"),
    timeoutSeconds: integerOf(query, "timeoutSeconds") ?? 0,
    allowsBookmarks: flagOf(query, "allowWatchBookmarks") ?? false,
    sendsInitialEvents: flagOf(query, "sendInitialEvents"),
  };
}

/** A version that no write has reached yet is refused, unless the request is a watch that can wait for it. */
export function requestedVersion({ cluster, request: { verb, query } }: Call): number {
  const text = query.get("resourceVersion") ?? "";
  if (!/^\d{0,20}$/.test(text)) {
    const fault = `resourceVersion: expected a number, not ${JSON.stringify(text)}`;
    throw verb === "get" || verb === "watch" ? unclassified(fault) : refusal(400, fault);
  }
  const { version } = cluster.storage;
  if (Number(text) <= version || (verb === "watch" && !flagOf(query, "sendInitialEvents"))) return Number(text);
  // Informers look for this cause, and then list afresh.
  const causes = [{ reason: "ResourceVersionTooLarge", message: "Too large resource version" }];
  throw refusal(504, `Too large resource version: ${text}, current: ${version}`, { causes, retryAfterSeconds: 1 });
}

function checkList(query: URLSearchParams, errors: FieldErrors): void {
  const [match, version] = [query.get("resourceVersionMatch"), query.get("resourceVersion")];
  if (match && !version) errors.forbidden("resourceVersionMatch", "it needs a resourceVersion");
  checkMatch(query, ["Exact", "NotOlderThan"], errors);
  if (match === "Exact" && version === "0") errors.forbidden("resourceVersionMatch", "0 is no exact version");
  if (query.has("sendInitialEvents")) errors.forbidden("sendInitialEvents", "it is for watches only");
}

function checkWatch(query: URLSearchParams, errors: FieldErrors): void {
  const match = query.get("resourceVersionMatch");
  if (query.has("sendInitialEvents")) {
    if (match !== "NotOlderThan") errors.forbidden("resourceVersionMatch", "sendInitialEvents needs NotOlderThan");
  } else if (match) errors.forbidden("resourceVersionMatch", "a watch takes it only with sendInitialEvents");
  checkMatch(query, ["NotOlderThan"], errors);
}

function checkMatch(query: URLSearchParams, known: string[], errors: FieldErrors): void {
  const match = query.get("resourceVersionMatch");
  if (match && query.get("continue")) errors.forbidden("resourceVersionMatch", "it cannot go with continue");
  if (match && !known.includes(match)) errors.notSupported("resourceVersionMatch", match, known);
}
