import type { ReadOptions } from "../../cluster/reader.ts";
import { type Awaitable, after, isPromise } from "../../kube/awaitable.ts";
import { copy, equal, isObject, MAX_DEPTH, nestsTooDeep } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { messageOf } from "../../kube/status.ts";
import type { Phase } from "../events.ts";
import { checkKindName } from "../load/mistakes.ts";
import type { Cluster } from "../plugin.ts";
import type { Step } from "./chain.ts";
import { Context, type Findings, type Reason } from "./context.ts";
import type { Run } from "./run.ts";

const LIVE: ReadOptions = { live: true };

// A hook whose failure is tolerated must leave time for the hooks after it.
const TOLERATED_SHARE = 0.75;

/** One call of one hook. What the hook does is collected here, and touches the request only if it is kept. */
export class Attempt implements Findings {
  readonly reasons: Reason[] = [];
  readonly warnings: string[] = [];
  readonly annotations: [key: string, value: string][] = [];
  readonly notes: string[] = [];
  /** The selectors left the request out. */
  skipped = false;
  /** The object after a mutator changed it. */
  mutated: KubeObject | undefined;
  error: string | undefined;
  overran = false;
  lookedUp = false;

  readonly #run: Run;
  readonly #step: Step;
  readonly #phase: Phase;
  readonly #read: ReadOptions | undefined;
  #abort: AbortController | undefined;

  constructor(run: Run, step: Step, phase: Phase, { live }: { live: boolean }) {
    this.#run = run;
    this.#step = step;
    this.#phase = phase;
    this.#read = live ? LIVE : undefined;
  }

  get signal(): AbortSignal {
    this.#abort ??= new AbortController();
    return this.#abort.signal;
  }

  /** Never throws or rejects: a failure is left in `error`. */
  start(): Awaitable<Attempt> {
    try {
      const pending = this.#call();
      if (isPromise(pending)) return this.#withinDeadline(pending);
    } catch (error) {
      this.error = messageOf(error);
    }
    return this;
  }

  #call(): Awaitable<unknown> {
    const { selectors } = this.#step;
    const cluster = this.#cluster();
    if (!selectors) return this.#callHook(cluster);
    const { request, object, oldObject } = this.#run;
    return after(selectors({ request, object, oldObject, cluster }), (mismatch) => {
      if (!mismatch) return this.#callHook(cluster);
      this.skipped = true;
      this.notes.push(mismatch);
      return undefined;
    });
  }

  #callHook(cluster: Cluster): Awaitable<unknown> {
    const run = this.#run;
    const { plugin, actor } = this.#step;
    const before = run.object as KubeObject;
    // Users' code gets copies, so a validator cannot change what the next one sees.
    const isUsers = actor.type === "plugin";
    const oldObject = isUsers ? copy(run.oldObject) : run.oldObject;
    if (this.#phase === "validate") {
      return plugin.validate?.(new Context(this, run, isUsers ? copy(before) : before, oldObject, cluster));
    }

    const draft = this.#draftOf(before);
    return after(plugin.mutate?.(new Context(this, run, draft, oldObject, cluster)), (returned) => {
      if (isUsers) checkEditedInPlace(draft, returned);
      if (draft === before || this.overran || this.reasons.length > 0 || equal(before, draft)) return;
      // A webhook decodes nothing, so nothing else would stop a cycle before it is turned into a patch.
      if (isUsers && run.settler.isWebhook && nestsTooDeep(draft)) {
        throw new Error(`its change nests more than ${MAX_DEPTH} levels deep`);
      }
      // The API server does not apply defaults again after its own plugins.
      this.mutated = actor.type === "in-tree" ? draft : run.settler.settle(draft, before);
    });
  }

  #draftOf(object: KubeObject): KubeObject {
    const { actor, mode } = this.#step;
    // A policy replaces whole top-level fields. What it leaves stays shared, and so is passed over when comparing.
    if (actor.type === "policy") return { ...object };
    // An in-tree plugin edits the object itself, unless its work might have to be undone or shown.
    const { noticesEveryChange, reader } = this.#run;
    const isFinal = actor.type === "in-tree" && mode === "enforce" && !noticesEveryChange && !reader.cached;
    return isFinal ? object : copy(object);
  }

  #cluster(): Cluster {
    const { reader, request } = this.#run;
    return {
      get: (kind, name, namespace = request.namespace) => {
        this.#noteLookup(kind);
        return reader.get(kind, name, namespace, this.#read) as never;
      },
      list: (kind, namespace = request.namespace) => {
        this.#noteLookup(kind);
        return reader.list(kind, namespace, this.#read) as never;
      },
    };
  }

  #noteLookup(kind: string): void {
    // A malformed kind would find nothing, which looks like an answer.
    if (!kind.includes("/")) checkKindName(kind);
    this.lookedUp = true;
  }

  #withinDeadline(pending: Promise<unknown>): Promise<Attempt> {
    const { plugin, mode } = this.#step;
    const share = plugin.failurePolicy === "Ignore" || mode !== "enforce" ? TOLERATED_SHARE : 1;
    const milliseconds = Math.max(0, Math.floor((this.#run.deadline - performance.now()) * share));
    return new Promise((resolve) => {
      const finish = (error?: string): void => {
        clearTimeout(timer);
        this.error ??= error;
        resolve(this);
      };
      const timer = setTimeout(() => {
        this.overran = true;
        finish(`timed out: no answer within the ${milliseconds} ms left before the deadline`);
        this.#abort ??= new AbortController();
        this.#abort.abort(new DOMException("The admission deadline passed", "TimeoutError"));
      }, milliseconds);
      pending.then(
        () => finish(),
        (error) => finish(messageOf(error)),
      );
    });
  }
}

function checkEditedInPlace(draft: KubeObject, returned: unknown): void {
  if (isObject(returned) && returned.kind === draft.kind && !equal(returned, draft)) {
    throw new Error("mutate returned a new object, which would be lost: edit `object` in place");
  }
}
