import type { CrossVersionObjectReference } from "../../../schemas/types/autoscaling-v2.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import { checkRequiredName } from "../checks/values.ts";

export function checkObjectReference({ kind, name }: CrossVersionObjectReference, errors: FieldErrors): void {
  checkRequiredName("kind", kind, pathSegmentFault, errors);
  checkRequiredName("name", name, pathSegmentFault, errors);
}

/** Servers check this from 1.34. */
export function checkApiVersion(
  reference: CrossVersionObjectReference,
  needsGroup: boolean,
  errors: FieldErrors,
): void {
  const { apiVersion = "" } = reference;
  const slash = apiVersion.indexOf("/");
  if (slash !== apiVersion.lastIndexOf("/") || (needsGroup && slash < 1)) {
    errors.invalid("apiVersion", apiVersion, 'expected a group and version such as "apps/v1"');
  }
}
