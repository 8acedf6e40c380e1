import type { JsonObject } from "../../kube/json.ts";
import type { Schema } from "../../schema/node.ts";
import { zeroOf } from "../../schema/unpack.ts";
import type { Entry } from "./entries.ts";
import type { ResetFields } from "./reset-fields.ts";

/** The endpoint that a write goes to. */
export interface FieldScope {
  readonly apiVersion: string;
  readonly schema: Schema;
  readonly subresource?: string;
  readonly resetFields?: ResetFields;
  /**
   * Gives an object of any version in another, or `undefined` if that is not served, whereupon its managers are
   * forgotten. Without it, all versions are taken to have the same fields.
   */
  convert?(object: JsonObject, apiVersion: string): Versioned | undefined;
}

export interface Versioned {
  readonly schema: Schema;
  readonly object: JsonObject;
}

export function inVersion(scope: FieldScope, object: JsonObject, apiVersion: string): Versioned | undefined {
  const isAsWritten = apiVersion === scope.apiVersion && apiVersion === object.apiVersion;
  return scope.convert && !isAsWritten ? scope.convert(object, apiVersion) : { schema: scope.schema, object };
}

/** What a new object is compared with. The structs that Go always writes are there, so no one comes to own them. */
export function emptyObject({ schema, apiVersion }: FieldScope, { kind }: JsonObject): JsonObject {
  return { apiVersion, kind, ...(!schema.source && (zeroOf(schema) as JsonObject)) };
}

/** An entry for a manager's write to this endpoint, as yet with no time or fields. */
export function newEntry(
  { apiVersion, subresource }: FieldScope,
  manager: string,
  operation: Entry["operation"],
): Entry {
  return {
    manager: manager || "unknown",
    operation,
    apiVersion,
    fieldsType: "FieldsV1",
    ...(subresource && { subresource }),
  };
}
