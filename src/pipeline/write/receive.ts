import type { Server } from "../../kinds/strategy.ts";
import type { Cause } from "../../kube/field-errors.ts";
import { copy, type JsonObject } from "../../kube/json.ts";
import type { Spelling } from "../../kube/json-spelling.ts";
import {
  type GroupVersionResource,
  isNamespaces,
  type KubeObject,
  kindNameOf,
  parseKindName,
} from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { describeCause, failure } from "../../kube/status.ts";
import { whyUnserved } from "../../release/unserved.ts";
import { decode } from "../../schema/decode/decode.ts";
import { dottedPath } from "../../schema/decode/findings.ts";
import { withRepeats } from "../../schema/decode/repeats.ts";
import { describeDuplicate, fractionFaults } from "../../schema/decode/spelling.ts";
import { asStored } from "../../schema/decode/stored.ts";
import type { KindSchema, Schemas, UnknownField } from "../../schema/schemas.ts";
import type { Denial, Subjects } from "../hooks/run.ts";
import { destinationOf } from "../match/subresources.ts";
import { requestDenial, serverDenial } from "../result.ts";
import type { AdmitRequest } from "./admit-request.ts";
import { deleteOptionsFault } from "./delete-options.ts";
import { randomUid } from "./identity.ts";
import { resourceOf } from "./resource-of.ts";

/** A request that the API server has read. With its defaults, it is what the admission plugins get. */
export interface Received extends Subjects {
  /** Absent on CONNECT, whose options are not decoded. */
  readonly schema: KindSchema | undefined;
  /** The unknown and the repeated fields, to be warned of. */
  readonly strays: readonly Cause[];
}

export interface Reading {
  /** `oldObject` comes from storage: it is decoded and defaulted, in the request's version, and is used as it is. */
  readonly isOldStored?: boolean;
  /** Of `object`, if it came as JSON text. */
  readonly spelling?: Spelling;
}

const OPTIONS_KINDS = { CREATE: "CreateOptions", UPDATE: "UpdateOptions", DELETE: "DeleteOptions" };

/** Decodes the objects, and settles what the request is about. */
export function receive(
  schemas: Schemas,
  server: Server,
  input: AdmitRequest,
  { isOldStored, spelling }: Reading = {},
): Received | Denial {
  const { operation = "CREATE", fieldValidation = "Warn" } = input;
  const sent = (operation === "DELETE" ? input.oldObject : input.object) as KubeObject;
  if (operation === "CONNECT") return receiveConnect(server, input, sent);

  const schema = schemas.find(sent.apiVersion, sent.kind);
  if (!schema || !server.serves(schema))
    return serverDenial("schema", failure(404, whyUnserved(sent, schemas, server)));
  const resource = resourceOf(schema, input);
  if ("status" in resource) return resource;
  const badOptions =
    operation === "DELETE" && input.options && deleteOptionsFault(schemas, input.options as JsonObject, server.gates);
  if (badOptions) return serverDenial("request", badOptions);
  const decoded =
    operation === "DELETE" && isOldStored
      ? { object: sent, typeErrors: [], unknownFields: [] }
      : decode(
          schema,
          withRepeats(schema, sent as JsonObject, operation === "DELETE" ? undefined : spelling?.unabridged),
        );
  const typeErrors = spelling
    ? [...decoded.typeErrors, ...fractionFaults(schema, spelling.fractions)]
    : decoded.typeErrors;
  if (typeErrors.length > 0) return undecodable(schema, typeErrors);
  const strays =
    operation === "DELETE" || fieldValidation === "Ignore" ? [] : straysIn(decoded.unknownFields, spelling);
  if (fieldValidation === "Strict" && strays.length > 0) return undecodable(schema, strays);

  const object = operation === "DELETE" ? undefined : decoded.object;
  let oldObject = operation === "DELETE" ? decoded.object : undefined;
  if (operation === "UPDATE" && isOldStored) oldObject = input.oldObject as KubeObject;
  else if (operation === "UPDATE") {
    const stored = input.oldObject as KubeObject;
    if (stored.kind !== sent.kind) {
      return requestDenial(400, `oldObject has the kind ${stored.kind}, but object ${sent.kind}`);
    }
    const old = decode(schema, { ...(stored as JsonObject), apiVersion: sent.apiVersion });
    if (old.typeErrors.length > 0) {
      return requestDenial(400, `oldObject: ${old.typeErrors.map(describeCause).join(", ")}`);
    }
    oldObject = schema.custom ? asStored(schema, old.object) : old.object;
  }

  const { metadata } = decoded.object;
  // The deletion of a collection names none of its objects.
  const isNameless = isOldStored && operation === "DELETE" && !input.name;
  const name = isNameless ? "" : input.name || oldObject?.metadata.name || metadata.name || "";
  const namespace = schema.namespaced
    ? input.namespace || oldObject?.metadata.namespace || metadata.namespace || "default"
    : undefined;
  if (namespace && (metadata.namespace ?? namespace) !== namespace) {
    return requestDenial(
      400,
      `the object is in the namespace "${metadata.namespace}", but the request is for "${namespace}"`,
    );
  }
  if (operation === "UPDATE" && (metadata.name ?? "") !== name) {
    return requestDenial(400, `the object is named "${metadata.name ?? ""}", but the request is for "${name}"`);
  }

  for (const each of isOldStored ? [object] : [object, oldObject]) {
    if (!each) continue;
    if (namespace) each.metadata.namespace = namespace;
    else if (each.metadata.namespace) delete each.metadata.namespace;
  }
  const request = requestOf(server, input, sent, resource, name, namespace ?? (isNamespaces(schema) ? name : ""));
  return { request, object, oldObject, schema, strays };
}

/** The options of a CONNECT are not decoded, and only their kind tells what is connected to. */
function receiveConnect(server: Server, input: AdmitRequest, options: KubeObject): Received | Denial {
  const destination = destinationOf(parseKindName(kindNameOf(options)));
  const resource = input.resource ?? destination?.parent;
  const subResource = input.subResource || destination?.subResource;
  if (!resource || !subResource) {
    return requestDenial(400, `a CONNECT with ${options.kind} needs resource and subResource`);
  }
  const namespace = input.namespace ?? (resource.resource === "nodes" ? "" : "default");
  const request = requestOf(server, { ...input, subResource }, options, resource, input.name ?? "", namespace);
  return { request, object: copy(options), oldObject: undefined, schema: undefined, strays: [] };
}

function requestOf(
  server: Server,
  input: AdmitRequest,
  sent: KubeObject,
  resource: GroupVersionResource,
  name: string,
  namespace: string,
): RequestInfo {
  const { operation = "CREATE" } = input;
  const subResource = input.subResource ?? "";
  const kind = parseKindName(kindNameOf(sent));
  return {
    uid: randomUid(server),
    operation,
    kind,
    resource,
    subResource,
    requestKind: kind,
    requestResource: resource,
    requestSubResource: subResource,
    name,
    namespace,
    userInfo: copy(input.userInfo) ?? {},
    dryRun: input.dryRun ?? false,
    options: copy(input.options as JsonObject | undefined) ?? optionsOf(input),
  };
}

function optionsOf({ operation = "CREATE", dryRun, fieldValidation }: AdmitRequest): JsonObject | undefined {
  if (operation === "CONNECT") return undefined;
  const options: JsonObject = { apiVersion: "meta.k8s.io/v1", kind: OPTIONS_KINDS[operation] };
  if (dryRun) options.dryRun = ["All"];
  if (fieldValidation && operation !== "DELETE") options.fieldValidation = fieldValidation;
  return options;
}

// The suggestion has no quotes, since clients take all up to the last quote as the field's path.
export function describeUnknown({ path, suggestion }: UnknownField): string {
  return `unknown field ${JSON.stringify(path)}${suggestion ? ` (did you mean ${suggestion}?)` : ""}`;
}

function straysIn(unknownFields: readonly UnknownField[], spelling: Spelling | undefined): Cause[] {
  const duplicates = spelling?.duplicates.map(dottedPath) ?? [];
  return [
    ...unknownFields.map((unknown) => ({
      field: unknown.path,
      message: describeUnknown(unknown),
      reason: "UnknownField",
    })),
    ...duplicates.map((field) => ({ field, message: describeDuplicate(field), reason: "DuplicateField" })),
  ];
}

/** The server's 400 has no causes, so the faults travel beside the Status. */
function undecodable({ kind }: KindSchema, faults: readonly Cause[]): Denial {
  const lines = faults.map((fault) =>
    fault.reason === "FieldValueTypeInvalid" ? describeCause(fault) : fault.message,
  );
  return { ...serverDenial("decoding", failure(400, `the ${kind} cannot be read: ${lines.join(", ")}`)), faults };
}
