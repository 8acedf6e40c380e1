import type { ManagedFieldsEntry, ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { isObject, type Json } from "../../kube/json.ts";
import { dns1035LabelFault, pathSegmentFault } from "../../kube/names.ts";
import { checkMetadata } from "../metadata.ts";

/** An `x-kubernetes-embedded-resource` needs a type, but no name. */
export function checkEmbeddedResource(resource: Json, errors: FieldErrors): void {
  if (!isObject(resource)) return;
  const { apiVersion, kind, metadata } = resource;
  if (apiVersion === undefined) errors.required("apiVersion");
  else if (typeof apiVersion !== "string" || apiVersion === "" || apiVersion.split("/", 3).length > 2) {
    errors.invalid("apiVersion", apiVersion, 'expected an API version, such as "v1" or "apps/v1"');
  }
  if (kind === undefined) errors.required("kind");
  else checkKindName("kind", kind, errors);
  errors.at("metadata", metadata as ObjectMeta | undefined, (given) => {
    checkMetadata({ ...given, name: given.name || "unnamed" }, pathSegmentFault, errors);
    errors.each("managedFields", given.managedFields, checkManager);
  });
}

/** The server rewrites an object's own `managedFields`, but takes an embedded resource's as they are. */
function checkManager({ operation, fieldsType }: ManagedFieldsEntry, errors: FieldErrors): void {
  if (operation !== "Apply" && operation !== "Update") {
    errors.invalid("operation", operation, "expected Apply or Update");
  }
  if (fieldsType && fieldsType !== "FieldsV1") errors.invalid("fieldsType", fieldsType, "expected FieldsV1");
}

export function checkKindName(field: string, kind: Json, errors: FieldErrors): void {
  if (typeof kind === "string" && !dns1035LabelFault(kind.toLowerCase())) return;
  errors.invalid(
    field,
    kind,
    'expected a kind such as "Widget": at most 63 letters, digits and "-", with a letter first',
  );
}
