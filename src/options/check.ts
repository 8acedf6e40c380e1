import * as v from "valibot";
import { joinPath, type PathStep } from "../kube/field-errors.ts";

/** One thing that is wrong with options or a configuration. */
export interface OptionFault {
  readonly path: readonly PathStep[];
  readonly problem: string;
}

/** Callers go on with the value that they were given, as valibot's output would lack keys such as `constructor`. */
export function faultsIn(shape: v.GenericSchema, value: unknown): OptionFault[] {
  return v.safeParse(shape, value).issues?.flatMap((issue) => faultsOf(issue)) ?? [];
}

/** Throws an error that names `subject` and every key at fault. */
export function checkShape(shape: v.GenericSchema, value: unknown, subject: string): void {
  const faults = faultsIn(shape, value).map(({ path, problem }) =>
    path.length > 0 ? `${joinPath(path)}: ${problem}` : problem,
  );
  if (faults.length > 0) throw new Error(`${subject}: ${faults.join("; ")}`);
}

/** Of a union's alternatives, the one whose faults lie inside the value is the one that was meant. */
function faultsOf(issue: v.BaseIssue<unknown>, above: readonly PathStep[] = []): OptionFault[] {
  const path = [...above, ...(issue.path ?? []).map(({ key }) => key as PathStep)];
  const inner = issue.issues?.filter((alternative) => alternative.path) ?? [];
  return inner.length > 0 ? inner.flatMap((each) => faultsOf(each, path)) : [{ path, problem: issue.message }];
}
