import { FieldErrors } from "../../kube/field-errors.ts";
import { copy, isObject } from "../../kube/json.ts";
import { describeCause } from "../../kube/status.ts";
import { refusal } from "../errors.ts";
import { checkDryRun, flagOf, integerOf, refuseOptions } from "../registry/query.ts";
import type { Preconditions } from "../registry/stored.ts";
import type { ApiRequest } from "../request.ts";

export interface DeleteOptions {
  readonly dryRun?: readonly string[];
  readonly gracePeriodSeconds?: number;
  readonly orphanDependents?: boolean;
  readonly preconditions?: Preconditions;
  readonly propagationPolicy?: string;
}

const POLICIES = ["Foreground", "Background", "Orphan"];

/** With a body, the query does not count. */
export function deleteOptionsOf({ body, query }: ApiRequest): DeleteOptions {
  if (body.value !== undefined) return readDeleteOptions(body.value);
  const [uid, resourceVersion] = [query.get("uid"), query.get("resourceVersion")];
  return readDeleteOptions({
    dryRun: query.has("dryRun") ? query.getAll("dryRun") : undefined,
    gracePeriodSeconds: integerOf(query, "gracePeriodSeconds"),
    orphanDependents: flagOf(query, "orphanDependents"),
    preconditions: uid || resourceVersion ? { uid, resourceVersion } : undefined,
    propagationPolicy: query.get("propagationPolicy"),
  });
}

export function readDeleteOptions(value: unknown): DeleteOptions {
  if (!isObject(value) || (value.kind || "DeleteOptions") !== "DeleteOptions")
    throw refusal(400, "expected DeleteOptions");
  const errors = new FieldErrors();
  const read = <T>(
    field: string,
    given: unknown,
    isSound: (given: unknown) => boolean,
    expected: string,
  ): T | undefined => {
    if (given === undefined || given === null) return undefined;
    if (!isSound(given)) errors.typeInvalid(field, given, `expected ${expected}`);
    return given as T;
  };
  const isText = (given: unknown): boolean => typeof given === "string";
  const preconditions = read<Preconditions>("preconditions", value.preconditions, isObject, "an object");
  const options: DeleteOptions = {
    dryRun: read("dryRun", value.dryRun, (given) => Array.isArray(given) && given.every(isText), "a list of strings"),
    gracePeriodSeconds: read("gracePeriodSeconds", value.gracePeriodSeconds, Number.isInteger, "an integer"),
    orphanDependents: read(
      "orphanDependents",
      value.orphanDependents,
      (given) => typeof given === "boolean",
      "a boolean",
    ),
    preconditions: preconditions && {
      uid: read("preconditions.uid", preconditions.uid, isText, "a string"),
      resourceVersion: read("preconditions.resourceVersion", preconditions.resourceVersion, isText, "a string"),
    },
    propagationPolicy: read("propagationPolicy", value.propagationPolicy, isText, "a string"),
  };
  if (errors.causes.length > 0) throw refusal(400, errors.causes.map(describeCause).join(", "));
  check(options);
  return copy(options);
}

function check({ dryRun, orphanDependents, propagationPolicy: policy }: DeleteOptions): void {
  const errors = new FieldErrors();
  if (policy !== undefined) {
    if (orphanDependents !== undefined)
      errors.invalid("propagationPolicy", policy, "it cannot go with orphanDependents");
    if (!POLICIES.includes(policy)) errors.notSupported("propagationPolicy", policy, POLICIES);
  }
  checkDryRun(dryRun, errors);
  refuseOptions("DeleteOptions", errors);
}
