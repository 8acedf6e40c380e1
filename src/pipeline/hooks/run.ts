import type { ClusterReader } from "../../cluster/reader.ts";
import type { Awaitable } from "../../kube/awaitable.ts";
import type { Cause } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import type { Status } from "../../kube/status.ts";
import type { Observer, TraceEntry } from "../events.ts";
import type { Actor, Finding } from "../findings.ts";
import type { Pipeline } from "../pipeline.ts";
import type { PluginEnvironment } from "../plugin.ts";
import { carriesSecret } from "./secrets.ts";

export interface RunOptions {
  /** How long hooks may take in all. 10 seconds unless given, as for a webhook. */
  readonly timeoutMs?: number;
  /** Whether the result says who did and found what. `brief` has every finding, but no patch and no quiet step. */
  readonly trace?: boolean | "brief";
  /** Gets this request's events. */
  readonly observe?: Observer;
  /** Answers this request's lookups, in place of the admission's own. */
  readonly reader?: ClusterReader;
  /** Whether a Namespace that is not found is taken to exist. Unless given, only `admit` does, for want of a cluster. */
  readonly assumesNamespaces?: boolean;
  /** The object is one that a cluster already holds, and no one is writing it. */
  readonly isAudit?: boolean;
}

export interface Subjects {
  readonly request: RequestInfo;
  readonly object: KubeObject | undefined;
  readonly oldObject: KubeObject | undefined;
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
  /** Whether the request had an empty list or map at this path, which decoding drops but the server can still see. */
  readonly isSentEmpty?: (path: string) => boolean;
}

// How long a request may compute before others get a turn.
const TURN_MS = 25;

/** One request on its way through the pipeline. */
export class Run implements Subjects {
  request: RequestInfo;
  object: KubeObject | undefined;
  readonly oldObject: KubeObject | undefined;

  readonly environment: PluginEnvironment;
  readonly reader: ClusterReader;
  readonly assumesNamespaces: boolean;
  readonly isAudit: boolean;
  readonly settler: Settler;
  readonly observe: Observer | undefined;
  readonly timeoutMs: number;
  /** These two are on the clock of `performance.now()`. */
  readonly started: number;
  readonly deadline: number;

  denial: Denial | undefined;
  readonly warnings: string[] = [];
  auditAnnotations: Map<string, string> | undefined;
  readonly trace: TraceEntry[] | undefined;
  readonly tracesAll: boolean;
  readonly findings: Finding[] | undefined;

  /** The object is a Secret, or was changed by a hook that had read one. */
  holdsSecret: boolean;
  /** Even a plugin that edits the original must be seen to have done so. */
  noticesEveryChange: boolean;
  isReinvocation = false;

  #state: Map<object, unknown> | undefined;
  #turnEnds: number;

  constructor(pipeline: Pipeline, { request, object, oldObject }: Subjects, settler: Settler, options: RunOptions) {
    const { timeoutMs = 10_000, trace = false } = options;
    const now = performance.now();
    this.request = request;
    this.object = object;
    this.oldObject = oldObject;
    this.environment = pipeline.environment;
    this.reader = options.reader ?? pipeline.reader;
    this.assumesNamespaces = options.assumesNamespaces ?? (!settler.isWebhook && pipeline.assumesNamespaces);
    this.isAudit = options.isAudit ?? false;
    this.settler = settler;
    this.observe = options.observe;
    this.timeoutMs = timeoutMs;
    this.started = now;
    this.deadline = now + timeoutMs;
    this.trace = trace ? [] : undefined;
    this.tracesAll = trace !== "brief" && Boolean(trace);
    this.findings = trace ? [] : undefined;
    this.holdsSecret = carriesSecret(request);
    this.noticesEveryChange = this.tracesAll;
    this.#turnEnds = now + TURN_MS;
  }

  /** As on the API server, the first value for a key stands. */
  annotate(key: string, value: string): void {
    this.auditAnnotations ??= new Map();
    if (!this.auditAnnotations.has(key)) this.auditAnnotations.set(key, value);
  }

  traceStep(entry: Pick<TraceEntry, "phase" | "actor" | "outcome"> & Partial<TraceEntry>): void {
    this.trace?.push({ notes: [], faults: [], warnings: [], annotations: [], patch: [], ...entry });
  }

  state<T>(key: object, create: () => T): T {
    this.#state ??= new Map();
    if (!this.#state.has(key)) this.#state.set(key, create());
    return this.#state.get(key) as T;
  }

  /** Lets other requests and probes through, once this one has had its turn. */
  pause(): Awaitable<void> {
    if (performance.now() < this.#turnEnds) return;
    return new Promise((resolve) => setTimeout(resolve)).then(() => {
      this.#turnEnds = performance.now() + TURN_MS;
    });
  }
}
