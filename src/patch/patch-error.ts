import { type Cause, joinPath, type PathStep } from "../kube/field-errors.ts";
import { failure, type Status } from "../kube/status.ts";

/** A patch or an apply configuration does not apply. */
export class PatchError extends Error {
  override readonly name = "PatchError";
  /** What the API server answers. It has a code of its own for only a few faults of a patch, and 500 for the rest. */
  readonly status: Status;

  constructor(code: 400 | 409 | 413 | 422 | 500, message: string, causes?: Cause[]) {
    super(message);
    this.status = failure(code, message, causes && { causes });
    if (code === 500) this.status.reason = "";
  }
}

/** A PatchError whose message starts with the field. */
export function faultAt(path: readonly PathStep[], problem: string, code: 400 | 422 | 500 = 500): PatchError {
  return new PatchError(code, path.length > 0 ? `${joinPath(path)}: ${problem}` : problem);
}
