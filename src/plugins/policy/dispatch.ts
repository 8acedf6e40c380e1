// Finds what a policy runs with: each binding that matches a request, and each of that binding's params.
// It stays synchronous until a lookup has to wait, as a promise for each policy would cost more than most policies do.
import { Replay } from "../../cel/index.ts";
import { type Awaitable, after, inTurn, isPromise } from "../../kube/awaitable.ts";
import { isClusterScoped } from "../../pipeline/match/match.ts";
import { namespaceOf, type Subject } from "../../pipeline/match/selectors.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import type { Binding, Param } from "./binding.ts";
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
  /** What the selectors see. */
  readonly subject: Subject;
  readonly to: Receiver;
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

  const work: Dispatch = { policy, context, version, replay: new Replay(context.deadline), subject, to };
  return after(policy.matcher.mismatch(subject), (mismatch) =>
    mismatch ? context.explain(mismatch) : eachWithPauses(context, bindings, (binding) => tryBinding(work, binding)),
  );
}

/** A lookup that fails for one binding does not excuse the others. */
function tryBinding(work: Dispatch, binding: Binding): Awaitable<unknown> {
  try {
    const pending = matchBinding(work, binding);
    return isPromise(pending) && pending.catch((error) => failLookup(work, binding, error));
  } catch (error) {
    return failLookup(work, binding, error);
  }
}

function matchBinding(work: Dispatch, binding: Binding): Awaitable<unknown> {
  const { context, subject } = work;
  const isCovered = binding.matcher.version(context.request, context.schemas);
  const mismatch = isCovered ? binding.matcher.mismatch(subject) : "its resource rules leave the request out";
  return after(mismatch, (reason) =>
    reason ? context.explain(`binding '${binding.name}': ${reason}`) : findParams(work, binding),
  );
}

function findParams(work: Dispatch, binding: Binding): Awaitable<unknown> {
  const { policy, context, to } = work;
  return after(binding.params(policy.spec, context), (params) =>
    typeof params === "string"
      ? to.fail(context, binding, `failed to configure binding: ${params}`)
      : invokeWith(work, binding, params),
  );
}

function invokeWith(work: Dispatch, binding: Binding, params: readonly Param[]): Awaitable<unknown> {
  const { policy, context, version, replay, subject, to } = work;
  const wantsNamespace = policy.expressions.usesNamespace && !isClusterScoped(context.request);
  return after(wantsNamespace ? namespaceOf(subject) : null, (namespace) =>
    eachWithPauses(context, params, (param) =>
      to.invoke({ policy, binding, param, context, version, namespace, replay }),
    ),
  );
}

function failLookup({ context, to }: Dispatch, binding: Binding, error: unknown): void {
  to.fail(context, binding, `failed to look up: ${context.errorText(error)}`);
}

/** A policy may have thousands of bindings or params, and other requests must get through meanwhile. */
function eachWithPauses<T>(
  context: ValidateContext,
  items: readonly T[],
  visit: (item: T) => Awaitable<unknown>,
): Awaitable<unknown> {
  if (items.length === 1) return visit(items[0] as T);
  return inTurn(items, (item) => after(context.pause(), () => visit(item)));
}
