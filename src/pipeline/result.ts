import type { KubeObject } from "../kube/objects.ts";
import { failure, type Status } from "../kube/status.ts";
import { diff, type PatchOperation } from "../patch/diff.ts";
import type { TraceEntry } from "./events.ts";
import type { Finding } from "./findings.ts";
import type { Denial, Run, RunOptions } from "./hooks/run.ts";

interface Remarks {
  readonly warnings: string[];
  /** By `plugin/key`. */
  readonly auditAnnotations: Record<string, string>;
  /** Present when it was asked for. */
  readonly trace?: TraceEntry[];
  /** Present with `trace`. It has every policy's refusal, where `status` has only the first. */
  readonly findings?: Finding[];
}

export interface Allowed<T = KubeObject> extends Remarks {
  readonly allowed: true;
  /** As the API server would store it. On DELETE, the object that would go. */
  readonly object: T;
  /** From the object sent to `object`. Computed on first use. */
  readonly patch: PatchOperation[];
}

export interface Denied extends Remarks, Denial {
  readonly allowed: false;
}

export type AdmitResult<T = KubeObject> = Allowed<T> | Denied;

interface Change {
  readonly sent: object | undefined;
  readonly object: KubeObject;
  patch: PatchOperation[] | undefined;
}

const CHANGE = Symbol("change");

// One getter for all results. V8 would keep a closure of each one's own, and its whole request, until a full collection.
const PATCH: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get(this: { [CHANGE]: Change }): PatchOperation[] {
    const change = this[CHANGE];
    return (change.patch ??= patchOf(change.sent, change.object));
  },
};

export function resultOf(run: Run, sent: object | undefined): AdmitResult {
  const { trace, findings } = run;
  const warnings = run.warnings.length > 1 ? [...new Set(run.warnings)] : run.warnings;
  const auditAnnotations = run.auditAnnotations ? Object.fromEntries(run.auditAnnotations) : {};
  const remarks: Remarks = trace ? { warnings, auditAnnotations, trace, findings } : { warnings, auditAnnotations };
  if (run.denial) return { allowed: false, ...run.denial, ...remarks };

  const object = (run.object ?? run.oldObject) as KubeObject;
  // A webhook's answer always needs the patch, and a getter costs more than a small one does.
  if (run.settler.isWebhook) return { allowed: true, object, ...remarks, patch: patchOf(sent, object) };
  const change: Change = { sent, object, patch: undefined };
  const result = Object.defineProperty({ allowed: true, object, ...remarks }, CHANGE, { value: change });
  return Object.defineProperty(result, "patch", PATCH) as Allowed;
}

function patchOf(sent: object | undefined, object: KubeObject): PatchOperation[] {
  return sent && sent !== object ? diff(sent, object) : [];
}

/** For a request that was refused before any step ran. */
export function refusedOutright(denial: Denial, { trace }: RunOptions): Denied {
  const traced = trace && { trace: [], findings: findingsOf(denial) };
  return { allowed: false, ...denial, warnings: [], auditAnnotations: {}, ...traced };
}

export function findingsOf({ deniedBy, faults }: Denial): Finding[] {
  return faults.map((fault) => ({ by: deniedBy, severity: "error", ...fault }));
}

export function serverDenial(name: string, status: Status): Denial {
  return {
    deniedBy: { type: "server", name },
    status,
    faults: status.details?.causes ?? [{ message: status.message }],
  };
}

export function requestDenial(code: number, message: string): Denial {
  return serverDenial("request", failure(code, message));
}
