import { CelError, toApplyConfiguration, toJsonPatch, type Value } from "../../cel/index.ts";
import { apiVersionUnder } from "../../kinds/conversion.ts";
import { joinPath } from "../../kube/field-errors.ts";
import { isObject, type JsonObject, overwrite } from "../../kube/json.ts";
import { describeCause, messageOf } from "../../kube/status.ts";
import { applyConfiguration } from "../../patch/apply-configuration.ts";
import { applyPatch } from "../../patch/json-patch.ts";
import type { MutateContext } from "../../pipeline/plugin.ts";
import { describeUnknown } from "../../pipeline/write/receive.ts";
import { decode } from "../../schema/decode/decode.ts";
import { findRepeatedKey } from "./repeated-keys.ts";

/** The API server answers this with 500, whatever the failure policy. */
export class Undecodable extends Error {}

/** Merges an expression's ApplyConfiguration into the object, under that `version` of its resource. Throws if it cannot. */
export function mergeResult(
  result: Value,
  { object, request, schemas, isWebhook }: MutateContext,
  version: string,
): void {
  const converted = toApplyConfiguration(result);
  if (converted instanceof CelError) throw new Error(converted.message);
  const { apiVersion: _, kind: __, ...configuration } = converted;
  const schema = schemas.find(apiVersionUnder(request, version), request.kind.kind);
  // The API server cannot merge into such an object at all. A webhook can, and has no cause to refuse it.
  const repeated = !isWebhook && findRepeatedKey(schema?.root, object as JsonObject);
  if (repeated) {
    throw new Error(`no ApplyConfiguration applies while ${joinPath(repeated)} repeats an earlier item's key`);
  }
  try {
    // A cluster may know fields that the pack does not.
    applyConfiguration(schema?.root, object as JsonObject, configuration, isWebhook);
  } catch (error) {
    throw new Error(`the ApplyConfiguration does not apply: ${messageOf(error)}`);
  }
}

/** Applies an expression's JSON Patch to the object. Throws if it cannot. */
export function patchWithResult(result: Value, { object, schemas, isWebhook }: MutateContext): void {
  const operations = toJsonPatch(result);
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
