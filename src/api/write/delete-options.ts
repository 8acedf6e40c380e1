import { copy, isObject } from "../../kube/json.ts";
import { readDeleteOptions } from "../../pipeline/write/delete-options.ts";
import { withRepeats } from "../../schema/decode/repeats.ts";
import type { Call } from "../cluster.ts";
import { Refusal, unclassified } from "../errors.ts";
import { flagOf, integerOf } from "../registry/query.ts";
import type { Preconditions } from "../registry/stored.ts";

export interface DeleteOptions {
  readonly dryRun?: readonly string[];
  readonly gracePeriodSeconds?: number;
  readonly orphanDependents?: boolean;
  readonly preconditions?: Preconditions;
  readonly propagationPolicy?: string;
}

/** With a body, the query does not count. */
export function deleteOptionsOf({ cluster, request: { body, query } }: Call): DeleteOptions {
  const root = cluster.schemas.meta("DeleteOptions");
  const given = body.value === undefined ? fromQuery(query) : withRepeats({ root }, body.value ?? {}, body.unabridged);
  if (!isObject(given) || (given.kind || "DeleteOptions") !== "DeleteOptions")
    throw unclassified("expected DeleteOptions");
  const { decoded, fault } = readDeleteOptions(cluster.schemas, given);
  if (fault) throw new Refusal(fault);
  return decoded;
}

function fromQuery(query: URLSearchParams): DeleteOptions {
  const [uid, resourceVersion] = [query.get("uid") ?? undefined, query.get("resourceVersion") ?? undefined];
  return copy({
    dryRun: query.has("dryRun") ? query.getAll("dryRun") : undefined,
    gracePeriodSeconds: integerOf(query, "gracePeriodSeconds"),
    orphanDependents: flagOf(query, "orphanDependents"),
    preconditions: uid || resourceVersion ? { uid, resourceVersion } : undefined,
    propagationPolicy: query.get("propagationPolicy") ?? undefined,
  });
}
