import type { AdmissionOptions } from "../../admission.ts";
import type { Json } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { UnsupportedError } from "../../kube/resource-error.ts";
import { messageOf } from "../../kube/status.ts";
import type { Coverage } from "./coverage.ts";

/** `unsupported` needs something that Postern does not run. `skipped` is switched off by its own file. */
export type Status = "passed" | "failed" | "unsupported" | "skipped";

export interface Outcome {
  readonly status: Status;
  /** Why it did not pass, or what its author may not have meant. */
  readonly message?: string;
  readonly differences?: readonly Difference[];
}

/** One expectation, such as one policy's result for one resource. */
export interface Case extends Outcome {
  readonly file: string;
  readonly name: string;
}

/** A field of the patched object. A side that lacks it has no value. */
export interface Difference {
  readonly field: string;
  readonly expected?: Json;
  readonly actual?: Json;
}

/** All that a test needs of its surroundings. A path starts at the test's own folder, and a failed read throws. */
export interface Workbench {
  /** The test's file, as the user would write it. */
  readonly file: string;
  /** Of a file, or of all the files in a folder. */
  objects(path: string): KubeObject[];
  /** A file that holds one document, which need not have a kind. */
  document(path: string): Json;
  /** `file:line:column` of a field in one of those objects. */
  placeOf(resource: object, field?: string): string | undefined;
  /** What postern.yaml says. */
  readonly project: AdmissionOptions;
  readonly coverage: Coverage;
}

export const PASSED: Outcome = { status: "passed" };

export function failed(message: string): Outcome {
  return { status: "failed", message };
}

/** For a file that is missing or malformed, and the like. */
export function outcomeOfError(error: unknown): Outcome {
  if (error instanceof UnsupportedError) return { status: "unsupported", message: `${error.field}: ${error.problem}` };
  return failed(messageOf(error));
}
