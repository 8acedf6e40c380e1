import type { FieldErrors } from "../../kube/field-errors.ts";
import type { Json } from "../../kube/json.ts";
import { valueAt } from "../autoscaling/scale.ts";

const MOST_REPLICAS = 2 ** 31 - 1;

/** What the scale subresource reads must fit an autoscaling/v1 Scale. The fault's field is `path`, with its first dot. */
export function checkReplicas(object: Json, path: string, errors: FieldErrors): void {
  const count = valueAt(object, path);
  if (count === undefined || (Number.isInteger(count) && Number(count) >= 0 && Number(count) <= MOST_REPLICAS)) return;
  errors.invalid(path, count, `expected a replica count from 0 to ${MOST_REPLICAS}`);
}

export function checkSelector(object: Json, path: string, errors: FieldErrors): void {
  const selector = valueAt(object, path);
  if (selector === undefined || typeof selector === "string") return;
  errors.invalid(path, selector, 'expected a label selector as a string, such as "app=web"');
}
