import type { ReadOptions } from "../../cluster/reader.ts";
import { type Awaitable, after, isPromise } from "../../kube/awaitable.ts";
import { copy, equal, isObject, MAX_DEPTH, nestsTooDeep } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Conclusion, Phase } from "../events.ts";
import type { SelectorTest, Subject } from "../match/selectors.ts";
import { type Mode, modeIn } from "../rollout/modes.ts";
import type { Step } from "./chain.ts";
import { CallContext, type HookCall, type HookView, type Remark } from "./context.ts";
import { Lookups } from "./lookups.ts";
import type { Run } from "./run.ts";
import { carriesSecret, errorText, hasReadSecrets, noteSecretReader, PlainFailure, watchContents } from "./secrets.ts";

// A hook whose failure is tolerated must leave time for the hooks after it. It gets a share of what is left, and a far
// smaller one of the last part of the request's time, which is kept for those that must answer.
const TOLERATED_SHARE = 0.75;
const RESERVED_PART = 0.1;
const SHARE_OF_RESERVE = 0.05;

// A quick hook still gets its turn just after the deadline, so that a late timer or a pause for garbage refuses nothing.
const GRACE_MS = 50;

// Enough for an answer to find its way up through a dozen async functions.
const MICROTASKS_OF_STILLNESS = 36;

const UNAWAITED =
  "it returned while a lookup was pending, so what it did next would be lost: await every lookup, with for…of or Promise.all in place of forEach";

/** One call of one hook. What the hook does is collected here, and touches the request only if it is kept. */
export class Attempt implements HookCall {
  readonly mode: Mode;
  readonly deadline: number;
  readonly lookups: Lookups;
  readonly remarks: Remark[] = [];
  readonly annotations: [key: string, value: string][] = [];
  readonly notes: string[] = [];
  /** The selectors left the request out. */
  skipped = false;
  denied = false;
  conclusion: Conclusion | undefined;
  /** The object after a mutator changed it. */
  mutated: KubeObject | undefined;
  error: string | undefined;
  overran = false;

  readonly #run: Run;
  readonly #step: Step;
  readonly #phase: Phase;
  readonly #timeAllowed: number;
  #abort: AbortController | undefined;
  #stage: "running" | "returned" | "over" = "running";
  #spokeLate = false;

  constructor(run: Run, step: Step, phase: Phase, read?: ReadOptions) {
    this.#run = run;
    this.#step = step;
    this.#phase = phase;
    this.mode = modeIn(step.modes, run.request.namespace);
    this.lookups = new Lookups(run, step.plugin, read);

    const now = performance.now();
    const isTolerated = step.plugin.failurePolicy === "Ignore" || this.mode !== "enforce";
    this.#timeAllowed = isTolerated ? toleratedTime(run.deadline - now, run.timeoutMs) : run.deadline - now;
    this.deadline = now + this.#timeAllowed;
  }

  get signal(): AbortSignal {
    this.#abort ??= new AbortController();
    return this.#abort.signal;
  }

  get touchedSecret(): boolean {
    return this.#run.holdsSecret || hasReadSecrets(this.#step.plugin);
  }

  hear(remark: Remark): void {
    if (this.#stage === "running") {
      this.remarks.push(remark);
      this.denied ||= remark.severity === "error";
    } else if (this.#stage === "returned") this.#spokeLate = true;
    else if (remark.severity === "error" && this.error === undefined) {
      const message = `plugin "${this.#step.actor.name}" called deny() after its hook had returned: await all that it starts`;
      this.#run.observe?.({ type: "notice", message });
    }
  }

  /** Never throws or rejects: a failure is left in `error`. */
  start(): Awaitable<Attempt> {
    try {
      const { selectors } = this.#step;
      const pending = selectors ? this.#callIfSelected(selectors) : this.#call();
      return isPromise(pending) ? this.#withinDeadline(pending) : this.#end();
    } catch (error) {
      return this.#fail(error);
    }
  }

  #callIfSelected(selectors: SelectorTest): Awaitable<unknown> {
    const { request, object, oldObject } = this.#run;
    const subject: Subject = { request, object, oldObject, cluster: this.lookups };
    return after(selectors(subject), (mismatch) => {
      if (!mismatch) return this.#stage === "running" && this.#call();
      this.skipped = true;
      return this.notes.push(mismatch);
    });
  }

  #call(): Awaitable<unknown> {
    if (this.#timeAllowed < -GRACE_MS) {
      this.overran = true;
      throw new PlainFailure("timed out: the deadline had passed before its turn came");
    }
    const { plugin, traits } = this.#step;
    const view = this.#view();
    const context = new CallContext(this, this.#run, view);
    const returned = plugin[this.#phase]?.(traits.worksOn === "copy" ? context.withOwnFunctions() : context);
    if (!isPromise(returned)) return this.#afterReturn(view.object, returned);
    return returned.then((value) => this.#stage === "running" && this.#afterReturn(view.object, value));
  }

  #afterReturn(object: KubeObject | undefined, returned: unknown): Awaitable<void> {
    this.#stage = "returned";
    if (this.lookups.pending > 0) throw new PlainFailure(UNAWAITED);
    const draft = this.#phase === "mutate" && !this.denied ? object : undefined;
    const mayGoOn = this.#step.traits.worksOn === "copy" && this.lookups.count > 0;
    return mayGoOn ? this.#keepIfStill(draft, returned) : draft && this.#keep(draft, returned);
  }

  /** A lookup that was answered at once is not pending, but what follows its `await` may still be to come. */
  async #keepIfStill(draft: KubeObject | undefined, returned: unknown): Promise<void> {
    const { count } = this.lookups;
    const atReturn = draft && outOfReach(draft);
    for (let waited = 0; waited < MICROTASKS_OF_STILLNESS; waited++) await undefined;
    if (this.#spokeLate || this.lookups.count > count || !equal(atReturn, draft)) throw new PlainFailure(UNAWAITED);
    if (draft) this.#keep(draft, returned);
  }

  #view(): HookView {
    const { request, object, oldObject, environment } = this.#run;
    const { authorize } = environment;
    const { lookups } = this;
    if (this.#step.traits.worksOn !== "copy") {
      const draft = this.#phase === "mutate" ? this.#draftOf(object as KubeObject) : object;
      return { request, object: draft, oldObject, cluster: lookups, authorize };
    }
    return {
      request: copy(request),
      object: this.#copyOf(object),
      oldObject: this.#copyOf(oldObject),
      cluster: lookups.watched(),
      authorize: authorize && lookups.watchedAuthorizer(authorize),
    };
  }

  #copyOf(object: KubeObject | undefined): KubeObject | undefined {
    const own = copy(object);
    if (carriesSecret(this.#run.request)) {
      // Just after the hook has returned, it is Postern that reads the copy.
      watchContents(own, () => this.#stage !== "returned" && noteSecretReader(this.#step.plugin));
    }
    return own;
  }

  #draftOf(object: KubeObject): KubeObject {
    // What it leaves alone stays shared, and so is passed over when comparing.
    if (this.#step.traits.worksOn === "shallow copy") return { ...object };
    const { noticesEveryChange, reader } = this.#run;
    const isFinal = this.mode === "enforce" && !noticesEveryChange && !reader.cached;
    return isFinal ? object : copy(object);
  }

  #keep(draft: KubeObject, returned: unknown): void {
    const { worksOn, isFollowedByDefaults } = this.#step.traits;
    const { object, settler } = this.#run;
    const before = object as KubeObject;
    if (isObject(returned) && returned.kind === draft.kind && !equal(returned, draft)) {
      throw new PlainFailure("mutate returned a new object, which would be lost: edit `object` in place");
    }
    if (draft === before || equal(before, draft)) return;
    // Outside a webhook, decoding makes the copy and finds a cycle.
    const changed = worksOn === "copy" && settler.isWebhook ? outOfReach(draft) : draft;
    this.mutated = isFollowedByDefaults ? settler.settle(changed, before) : changed;
  }

  #withinDeadline(pending: Promise<unknown>): Promise<Attempt> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(this.#overrun()), this.deadline - performance.now());
      const finish = (attempt: Attempt): void => {
        clearTimeout(timer);
        resolve(attempt);
      };
      pending.then(
        () => finish(this.#end()),
        (error) => finish(this.#fail(error)),
      );
    });
  }

  #overrun(): Attempt {
    const milliseconds = Math.max(0, Math.floor(this.#timeAllowed));
    this.overran = true;
    this.#fail(new PlainFailure(`timed out: no answer within the ${milliseconds} ms left before the deadline`));
    this.#abort ??= new AbortController();
    this.#abort.abort(new DOMException("The admission deadline passed", "TimeoutError"));
    return this;
  }

  #fail(error: unknown): Attempt {
    this.error ??= errorText(error, this.touchedSecret);
    return this.#end();
  }

  #end(): Attempt {
    this.#stage = "over";
    return this;
  }
}

function toleratedTime(left: number, total: number): number {
  const unreserved = Math.max(left - total * RESERVED_PART, left * SHARE_OF_RESERVE);
  return Math.min(left * TOLERATED_SHARE, unreserved);
}

/** A copy that the hook has no reference into, so that an edit after it has returned changes nothing. */
function outOfReach(draft: KubeObject): KubeObject {
  if (nestsTooDeep(draft)) throw new PlainFailure(`its change nests more than ${MAX_DEPTH} levels deep`);
  return copy(draft);
}
