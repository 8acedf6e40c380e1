import { checkDeleteOptions, checkUnsafeDeletion } from "../../kinds/checks/delete-options.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import type { JsonObject } from "../../kube/json.ts";
import type { RequestInfo } from "../../kube/request.ts";
import { describeCause, failure, invalid, type Status } from "../../kube/status.ts";
import type { Gates } from "../../release/gates.ts";
import { decodeStruct } from "../../schema/decode/built-in.ts";
import { Findings } from "../../schema/decode/findings.ts";
import type { Schemas } from "../../schema/schemas.ts";

/** The server reads a deletion's options before any plugin runs, and passes over unknown fields. */
export function deleteOptionsFault(schemas: Schemas, options: JsonObject, gates: Gates): Status | undefined {
  return readDeleteOptions(schemas, options, gates).fault;
}

export function readDeleteOptions(
  schemas: Schemas,
  options: JsonObject,
  gates?: Gates,
): { decoded: JsonObject; fault?: Status } {
  const schema = schemas.meta("DeleteOptions");
  if (!schema) return { decoded: options };
  const found = new Findings();
  const decoded = decodeStruct(schema, options, 0, found);
  if (found.typeErrors.length > 0) {
    // The server does not say that this is the client's fault.
    return {
      decoded,
      fault: failure(
        500,
        `the DeleteOptions cannot be read: ${found.typeErrors.map(describeCause).join(", ")}`,
        undefined,
        "",
      ),
    };
  }
  const errors = new FieldErrors();
  checkDeleteOptions(decoded, errors);
  if (gates?.AllowUnsafeMalformedObjectDeletion) checkUnsafeDeletion(decoded, errors);
  const { causes } = errors;
  return {
    decoded,
    fault: causes.length > 0 ? invalid({ group: "meta.k8s.io", kind: "DeleteOptions" }, "", causes) : undefined,
  };
}

/** Validating admission sees a negative grace period as one second. */
export function raiseNegativeGrace(options: RequestInfo["options"]): void {
  if (options && Number(options.gracePeriodSeconds) < 0) Object.assign(options, { gracePeriodSeconds: 1 });
}
