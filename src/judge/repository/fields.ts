// A repository's own objects are read before anything has judged them, so no field is taken on trust.
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";

export function textIn(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listIn(value: unknown): Json[] {
  return Array.isArray(value) ? value : [];
}

export function textsIn(value: unknown): string[] {
  return listIn(value).filter((item) => typeof item === "string");
}

export function objectsIn(value: unknown): JsonObject[] {
  return listIn(value).filter(isObject);
}
