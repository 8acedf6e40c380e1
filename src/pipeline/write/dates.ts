import { setKey } from "../../kube/json.ts";
import type { AdmitRequest } from "./admit-request.ts";

/** Client libraries hold times as Dates, and send their JSON. The request's depth must have been checked. */
export function withoutDates(request: AdmitRequest): AdmitRequest {
  const [object, oldObject] = [withDatesAsText(request.object), withDatesAsText(request.oldObject)];
  return object === request.object && oldObject === request.oldObject ? request : { ...request, object, oldObject };
}

/** Copies only the parts that hold a Date. */
function withDatesAsText<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toJSON() as T;
  let result = value;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item = withDatesAsText(value[index]);
      if (Object.is(item, value[index])) continue;
      if (result === value) result = value.slice() as typeof value;
      (result as unknown[])[index] = item;
    }
    return result;
  }
  for (const key in value) {
    const item = withDatesAsText(value[key]);
    if (Object.is(item, value[key])) continue;
    if (result === value) result = { ...value };
    setKey(result as Record<string, unknown>, key, item);
  }
  return result;
}
