import {
  CelError,
  type Initialisers,
  NestedInitialiser,
  type Program,
  toApplyConfiguration,
  toJsonPatch,
  type Value,
} from "../../../cel/index.ts";
import { apiVersionUnder, convertsBack } from "../../../kinds/conversion.ts";
import { joinPath } from "../../../kube/field-errors.ts";
import { isObject, type JsonObject, overwrite } from "../../../kube/json.ts";
import type { RequestInfo } from "../../../kube/request.ts";
import { describeCause, messageOf } from "../../../kube/status.ts";
import { applyConfiguration } from "../../../patch/apply-configuration.ts";
import { applyPatch } from "../../../patch/json-patch.ts";
import type { MutateContext } from "../../../pipeline/plugin.ts";
import { describeUnknown } from "../../../pipeline/write/receive.ts";
import { decode } from "../../../schema/decode/decode.ts";
import type { MutatingSpec } from "../spec.ts";
import { findBadKey } from "./bad-keys.ts";
import type { Expressions } from "./expressions.ts";

/** The API server fails the request for this, whatever the failure policy. */
export class Undecodable extends Error {}

export interface Mutation {
  readonly field: string;
  readonly program: Program;
  /** Changes the object, under that `version` of its resource, by replacing top-level fields. Throws if it cannot. */
  apply(result: Value, target: Target, version: string, latitude: Latitude): void;
}

/** Where releases of the API server, and Kyverno, differ in what they apply. */
export interface Latitude {
  readonly initialisers: Initialisers;
  /** An ApplyConfiguration is merged into an object that repeats a key in one of its lists. */
  readonly allowsRepeatedKeys: boolean;
  /** An ApplyConfiguration may replace an atomic list or object. */
  readonly allowsAtomic?: boolean;
  /** An ApplyConfiguration is for this part of the object. */
  readonly under?: readonly string[];
}

type Target = Pick<MutateContext, "object" | "request" | "schemas" | "isWebhook">;

export function compileMutations(mutations: MutatingSpec["mutations"], expressions: Expressions): Mutation[] {
  return mutations.map((mutation, index) => {
    const [role, { expression }, apply] =
      mutation.patchType === "JSONPatch"
        ? (["jsonPatch", mutation.jsonPatch, patch] as const)
        : (["applyConfiguration", mutation.applyConfiguration, merge] as const);
    const field = `mutations[${index}]`;
    return { field, program: expressions.compile(`${field}.${role}.expression`, expression, role), apply };
  });
}

function merge(
  result: Value,
  { object, request, schemas, isWebhook }: Target,
  version: string,
  latitude: Latitude,
): void {
  requireWayBack(request, version);
  const converted = toApplyConfiguration(result, latitude.initialisers);
  if (converted instanceof CelError) throw new Error(converted.message);
  const { apiVersion: _, kind: __, ...fields } = converted;
  const { under = [], allowsRepeatedKeys, allowsAtomic } = latitude;
  const configuration = under.reduceRight<JsonObject>((inner, key) => ({ [key]: inner }), fields);
  const schema = schemas.find(apiVersionUnder(request, version), request.kind.kind);
  const bad = !allowsRepeatedKeys && findBadKey(schema?.root, object as JsonObject);
  if (bad) {
    throw new Error(`no ApplyConfiguration applies while ${joinPath(bad)} lacks its key, or repeats an earlier item's`);
  }
  try {
    // A cluster may know fields that the pack does not.
    applyConfiguration(schema?.root, object as JsonObject, configuration, isWebhook, allowsAtomic);
  } catch (error) {
    throw new Error(`the ApplyConfiguration does not apply: ${messageOf(error)}`);
  }
}

function patch(
  result: Value,
  { object, request, schemas, isWebhook }: Target,
  version: string,
  latitude: Latitude,
): void {
  requireWayBack(request, version);
  // A webhook has no cause to refuse a patch that would make an older API server panic.
  const { initialisers } = latitude;
  const operations = toJsonPatch(result, isWebhook && initialisers === "outermost" ? "nested" : initialisers);
  if (operations instanceof NestedInitialiser) throw new Undecodable(operations.message);
  if (operations instanceof CelError) throw new Error(operations.message);
  const patched = applyPatch(object as JsonObject, operations);
  if (patched === undefined) return;
  if (!isObject(patched)) throw new Error("the JSON Patch leaves no object");

  const schema = isWebhook ? undefined : schemas.find(object.apiVersion, object.kind);
  if (schema && !schema.custom) {
    const { typeErrors, unknownFields } = decode(schema, patched);
    const faults = [...typeErrors.map(describeCause), ...unknownFields.map(describeUnknown)];
    if (faults.length > 0) throw new Undecodable(`the patched ${object.kind} cannot be read: ${faults.join(", ")}`);
  }
  overwrite(object, patched);
}

function requireWayBack(request: RequestInfo, version: string): void {
  if (version === request.resource.version || convertsBack(request)) return;
  throw new Error(`Postern cannot mutate this as ${apiVersionUnder(request, version)}: add its version to the rules`);
}
