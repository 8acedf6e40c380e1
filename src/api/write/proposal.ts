import { FieldErrors } from "../../kube/field-errors.ts";
import { getKey, isObject, type Json, type JsonObject, setKey } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { describeCause } from "../../kube/status.ts";
import { serverSideApply } from "../../patch/fields/apply.ts";
import { jsonPatch } from "../../patch/json-patch.ts";
import { mergePatch } from "../../patch/merge-patch.ts";
import { strategicMerge } from "../../patch/strategic-merge.ts";
import { withRepeats } from "../../schema/decode/repeats.ts";
import { describeDuplicate, fractionFaults } from "../../schema/decode/spelling.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call } from "../cluster.ts";
import { invalid, type Refusal, refusal } from "../errors.ts";
import { PATCH_TYPES } from "../request.ts";
import { fractionsInObject } from "./fractions.ts";
import { fieldScopeOf, writerOf } from "./managers.ts";
import type { WriteOptions } from "./options.ts";

/** The object that a request asks for, yet to be decoded: its body, or `live` with its patch. */
export function propose(call: Call, kind: KindSchema, options: WriteOptions, live: KubeObject | undefined): JsonObject {
  const { verb, body, warnings } = call.request;
  const [fraction] = fractionFaults(kind, fractionsInObject(body));
  if (fraction) throw unreadable(call, options, describeCause(fraction));
  const duplicates = options.fieldValidation === "Ignore" ? [] : (body.duplicates ?? []);
  for (const path of duplicates) {
    const fault = describeDuplicate(path);
    if (options.fieldValidation === "Strict") throw unreadable(call, options, fault);
    warnings.add(fault);
  }
  const whole = body.value === null && !kind.custom ? {} : withRepeats(kind, body.value, body.unabridged);
  const object = verb === "patch" ? patched(call, kind, options, live as JsonObject | undefined) : whole;
  if (!isObject(object)) throw unreadable(call, options, `expected a ${kind.kind}`);
  return withType(call, kind, options, object);
}

/** What cannot be decoded is the body's fault, unless a patch made it. */
export function unreadable({ request }: Call, { isApply }: WriteOptions, problem: string): Refusal {
  if (request.verb !== "patch" || isApply) return refusal(400, problem);
  const errors = new FieldErrors();
  errors.invalid("patch", undefined, problem);
  return invalid({ group: "", kind: "" }, "", errors.causes);
}

function patched(call: Call, kind: KindSchema, options: WriteOptions, live: JsonObject | undefined): JsonObject {
  const { mediaType, value: patch } = call.request.body;
  if (mediaType === PATCH_TYPES.json && patch !== undefined) return jsonPatch(live ?? {}, patch);
  if (!isObject(patch)) throw refusal(400, "expected a patch");
  if (mediaType === PATCH_TYPES.merge) return mergePatch(live ?? {}, patch);
  if (mediaType === PATCH_TYPES.strategic) return strategicMerge(kind.root, live ?? {}, patch);

  if (patch.kind !== kind.kind) throw refusal(400, `expected the configuration to have the kind ${kind.kind}`);
  return serverSideApply(fieldScopeOf(call, kind), live, patch, { ...writerOf(call, options), force: options.force });
}

/** The path tells the type of a built-in object that leaves it out. */
function withType(call: Call, schema: KindSchema, options: WriteOptions, object: JsonObject): JsonObject {
  const { apiVersion, kind, custom } = schema;
  if (object.apiVersion === apiVersion && object.kind === kind) return object;
  const { verb, body } = call.request;
  if (!object.apiVersion && verb === "patch" && body.mediaType !== PATCH_TYPES.strategic) {
    throw refusal(custom ? 500 : 400, "the patch removes the apiVersion");
  }
  const isDecodable = object.apiVersion === apiVersion || verb === "patch";
  if (custom && isDecodable && typeof object.kind === "string" && object.kind) {
    const errors = new FieldErrors();
    if (object.kind !== kind) errors.invalid("kind", object.kind, `expected ${kind}`);
    if (object.apiVersion !== apiVersion) errors.invalid("apiVersion", object.apiVersion, `expected ${apiVersion}`);
    throw invalid(schema, call.request.name, errors.causes);
  }
  // Eviction outlived the version that older clients still send.
  const sentVersion = kind === "Eviction" && object.apiVersion === "policy/v1beta1" ? apiVersion : object.apiVersion;
  if (custom || (sentVersion || apiVersion) !== apiVersion || (object.kind || kind) !== kind) {
    throw unreadable(call, options, `expected the apiVersion ${apiVersion} and the kind ${kind}, as in the path`);
  }
  return { ...object, apiVersion, kind };
}

/** Decoding prunes a null that the schema does not allow, but after an apply the server leaves it for its check. */
export function restoreNulls(sent: Json | undefined, decoded: Json | undefined): void {
  if (Array.isArray(sent) && Array.isArray(decoded))
    for (const [at, item] of sent.entries()) restoreNulls(item, decoded[at]);
  if (!isObject(sent) || !isObject(decoded)) return;
  for (const [name, value] of Object.entries(sent)) {
    if (value === null && !Object.hasOwn(decoded, name)) setKey(decoded, name, null);
    else if (name !== "metadata") restoreNulls(value, getKey(decoded, name));
  }
}
