import type { PathStep } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import { type Body, PATCH_TYPES } from "../request.ts";

const INDEX = /^(?:-|-?\d+)$/;

/** Where the object will have a number spelt like `1.0`. The server writes the other two kinds of patch out anew. */
export function fractionsInObject({ mediaType, value, fractions = [] }: Body): readonly PathStep[][] {
  if (mediaType === PATCH_TYPES.strategic || mediaType === PATCH_TYPES.apply) return [];
  if (mediaType !== PATCH_TYPES.json) return fractions;
  const operations = Array.isArray(value) ? value.map((each) => (isObject(each) ? each : {})) : [];
  return fractions.flatMap(([index, key, ...inside]) => {
    const [{ op, path } = {}, ...later] = operations.slice(Number(index));
    if (key !== "value" || (op !== "add" && op !== "replace") || typeof path !== "string") return [];
    const target = [path, ...inside].join("/");
    const isOverwritten = later.some((each) => each.op !== "test" && `${target}/`.startsWith(`${each.path}/`));
    return isOverwritten ? [] : [stepsOf(target)];
  });
}

function stepsOf(pointer: string): PathStep[] {
  const [, ...steps] = pointer.split("/");
  return steps.map((step) => (INDEX.test(step) ? Number(step) || 0 : step));
}
