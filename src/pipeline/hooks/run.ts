import type { ClusterReader } from "../../cluster/reader.ts";
import type { Server } from "../../kinds/strategy.ts";
import type { Cause } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import type { Status } from "../../kube/status.ts";
import type { Actor, Observer, Phase, TraceEntry } from "../events.ts";
import type { Environment } from "../plugin.ts";
import type { Chain } from "./chain.ts";

/** All that is loaded. An update replaces it whole, so a request never sees half of one. */
export interface Pipeline {
  readonly environment: Environment;
  readonly server: Server;
  readonly reader: ClusterReader;
  /** With the in-tree plugins. */
  readonly admit: Readonly<Record<Phase, Chain>>;
  /** Without them: the API server that calls a webhook has run its own. */
  readonly webhook: Readonly<Record<Phase, Chain>>;
}

export interface RunOptions {
  /** How long hooks may take in all. 10 seconds unless given, as for a webhook. */
  readonly timeoutMs?: number;
  /** Whether the result says who did what. */
  readonly trace?: boolean;
  readonly observe?: Observer;
}

export interface Denial {
  readonly status: Status;
  readonly deniedBy: Actor;
  /** Each fault apart, with its field if it has one. Unlike `status.details.causes`, it is never empty. */
  readonly faults: readonly Cause[];
}

/** What differs between `admit()`, which stands in for the API server, and a webhook, which is called by one. */
export interface Settler {
  /** Takes a mutator's result, and gives the object to go on with. Throws if the API server could not decode it. */
  settle(mutated: KubeObject, before: KubeObject): KubeObject;
  readonly isWebhook: boolean;
}

/** One request on its way through the pipeline. */
export interface Run {
  readonly environment: Environment;
  readonly reader: ClusterReader;
  readonly settler: Settler;
  readonly observe: Observer | undefined;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  readonly oldObject: KubeObject | undefined;
  readonly warnings: string[];
  readonly trace: TraceEntry[] | undefined;
  request: RequestInfo;
  object: KubeObject | undefined;
  auditAnnotations: Map<string, string> | undefined;
  denial: Denial | undefined;
  /** Even a change by an in-tree plugin must be noticed. */
  noticesEveryChange: boolean;
  isReinvocation: boolean;
}

export type Subjects = Pick<Run, "request" | "object" | "oldObject">;

export function startRun(
  { environment, reader }: Pipeline,
  { request, object, oldObject }: Subjects,
  settler: Settler,
  { timeoutMs = 10_000, trace = false, observe }: RunOptions,
): Run {
  return {
    environment,
    reader,
    settler,
    observe,
    deadline: performance.now() + timeoutMs,
    request,
    object,
    oldObject,
    warnings: [],
    trace: trace ? [] : undefined,
    auditAnnotations: undefined,
    denial: undefined,
    noticesEveryChange: trace,
    isReinvocation: false,
  };
}

export function traceStep(
  run: Run,
  entry: Pick<TraceEntry, "phase" | "actor" | "outcome"> & Partial<TraceEntry>,
): void {
  run.trace?.push({ notes: [], faults: [], warnings: [], annotations: [], patch: [], ...entry });
}

/** As on the API server, the first value for a key stands. */
export function annotate(run: Run, key: string, value: string): void {
  run.auditAnnotations ??= new Map();
  if (!run.auditAnnotations.has(key)) run.auditAnnotations.set(key, value);
}
