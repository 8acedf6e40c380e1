import { joinPath, type PathStep } from "../kube/field-errors.ts";

/** A patch or an apply configuration cannot be merged. The message starts with the field. */
export class MergeError extends Error {
  override readonly name = "MergeError";

  constructor(path: readonly PathStep[], problem: string) {
    super(path.length > 0 ? `${joinPath(path)}: ${problem}` : problem);
  }
}
