// Finds what a policy runs with: each binding that matches a request, and each of that binding's params.
// It stays synchronous until a lookup has to wait, as a promise for each policy would cost more than most policies do.
import { Replay } from "../../cel/index.ts";
import { type Awaitable, after, inTurn, isPromise } from "../../kube/awaitable.ts";
import { isClusterScoped } from "../../pipeline/match/match.ts";
import { namespaceOf, type Subject } from "../../pipeline/match/selectors.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { type Binding, NO_PARAMS, type Param } from "./binding.ts";
import type { Invocation } from "./invocation.ts";
import { isOutOfBounds } from "./parts/matching.ts";
import type { Policy } from "./policy.ts";

export interface Receiver {
  invoke(invocation: Invocation): Awaitable<unknown>;
  /** The binding could not be tried at all. */
  fail(context: ValidateContext, binding: Binding, problem: string): void;
}

/** One policy at work on one request. */
interface Dispatch extends Pick<Invocation, "policy" | "context" | "version" | "replay"> {
  readonly bindings: readonly Binding[];
  /** What the selectors see. */
  readonly subject: Subject;
  readonly to: Receiver;
}

/** The same under one binding, with what has been found for it so far. */
interface Trial {
  readonly work: Dispatch;
  readonly binding: Binding;
  params: readonly Param[];
  namespace: object | null;
}

export function dispatch(
  policy: Policy,
  bindings: readonly Binding[],
  context: ValidateContext,
  subject: Subject,
  to: Receiver,
): Awaitable<unknown> {
  const { request, schemas } = context;
  if (isOutOfBounds(request)) return context.explain("no policy applies to this resource");
  const version = policy.matcher.version(request, schemas);
  if (!version) return context.explain("its resource rules leave the request out");

  const work: Dispatch = { policy, context, version, replay: new Replay(context.deadline), bindings, subject, to };
  return after(policy.matcher.mismatch(subject), tryBindings, work);
}

function tryBindings(mismatch: string | undefined, work: Dispatch): Awaitable<unknown> {
  return mismatch ? work.context.explain(mismatch) : eachWithPauses(work.context, work.bindings, tryBinding, work);
}

/** A lookup that fails for one binding does not excuse the others. */
function tryBinding(binding: Binding, work: Dispatch): Awaitable<unknown> {
  const { context, subject } = work;
  const trial: Trial = { work, binding, params: NO_PARAMS, namespace: null };
  try {
    const isCovered = binding.matcher.version(context.request, context.schemas);
    const mismatch = isCovered ? binding.matcher.mismatch(subject) : "its resource rules leave the request out";
    const pending = after(mismatch, findParams, trial);
    return isPromise(pending) && pending.catch(failLookup.bind(undefined, trial));
  } catch (error) {
    return failLookup(trial, error);
  }
}

function findParams(mismatch: string | undefined, trial: Trial): Awaitable<unknown> {
  const { work, binding } = trial;
  if (mismatch) return work.context.explain(`binding '${binding.name}': ${mismatch}`);
  return after(binding.params(work.policy.spec, work.context), findNamespace, trial);
}

function findNamespace(params: readonly Param[] | string, trial: Trial): Awaitable<unknown> {
  const { policy, context, subject, to } = trial.work;
  if (typeof params === "string") return to.fail(context, trial.binding, `failed to configure binding: ${params}`);
  trial.params = params;
  const wantsNamespace = policy.expressions.usesNamespace && !isClusterScoped(context.request);
  return after(wantsNamespace ? namespaceOf(subject) : null, invokeWithEachParam, trial);
}

function invokeWithEachParam(namespace: object | null, trial: Trial): Awaitable<unknown> {
  trial.namespace = namespace;
  return eachWithPauses(trial.work.context, trial.params, invoke, trial);
}

function invoke(param: Param, { work, binding, namespace }: Trial): Awaitable<unknown> {
  const { policy, context, version, replay, to } = work;
  return to.invoke({ policy, binding, param, context, version, namespace, replay });
}

function failLookup({ work: { context, to }, binding }: Trial, error: unknown): void {
  to.fail(context, binding, `failed to look up: ${context.errorText(error)}`);
}

/** A policy may have thousands of bindings or params, and other requests must get through meanwhile. */
function eachWithPauses<T, State>(
  context: ValidateContext,
  items: readonly T[],
  visit: (item: T, state: State) => Awaitable<unknown>,
  state: State,
): Awaitable<unknown> {
  if (items.length === 1) return visit(items[0] as T, state);
  return inTurn(items, (item) => after(context.pause(), () => visit(item, state)));
}
