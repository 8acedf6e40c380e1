import type * as v from "valibot";
import { ResourceError } from "../../kube/resource-error.ts";
import { readPart } from "../../plugins/policy/parts/spec.ts";
import type { Workbench } from "./cases.ts";

/** A test's own document, with its defaults. Throws an error that names the key at fault. */
export function readAs<Shape extends v.GenericSchema>(
  shape: Shape,
  document: unknown,
  file = "",
): v.InferOutput<Shape> {
  try {
    return readPart(shape, {}, "", document);
  } catch (error) {
    if (!(error instanceof ResourceError)) throw error;
    throw new Error([file, error.field, error.problem].filter(Boolean).join(": "));
  }
}

export function readFileAs<Shape extends v.GenericSchema>(
  shape: Shape,
  path: string,
  workbench: Workbench,
): v.InferOutput<Shape> {
  return readAs(shape, workbench.document(path), path);
}
