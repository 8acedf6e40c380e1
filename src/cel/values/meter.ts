import { MAX_DEPTH } from "../../kube/json.ts";
import { CelError } from "./value.ts";

/** The most that the API server lets one expression cost. */
const COST_LIMIT = 1_000_000;

/**
 * The server's cost model overlooks some work: joining or comparing nested lists costs 1, whatever their size.
 * There a deadline ends what gets through. Here that work would hold up every other request, and a Worker's clock
 * stands still meanwhile, so it has a count of its own.
 */
export const WORK_LIMIT = 100_000_000;

/** The clock is read once in 2^18 units of work, which is every few milliseconds. */
const CLOCK_SHIFT = 18;

/** Several times what a request could hold. */
const SIZE_LIMIT = 10_000_000;

export const DEADLINE_PASSED = "the request's deadline passed";

/** The only errors that are thrown: they end the evaluation, and no operator absorbs them. */
export class LimitError extends CelError {}

/** Evaluation is synchronous, so one meter serves all. An Evaluation sets it before a run, and restores it after. */
export const meter = {
  cost: 0,
  work: 0,
  deadline: Number.POSITIVE_INFINITY,
  /** The keys of large maps, which cannot change during one run. */
  listings: undefined as WeakMap<object, string[]> | undefined,
};

/** Adds to the cost. A step of small, fixed cost adds to `meter.cost` itself, and leaves the check to its loop. */
export function charge(cost: number): void {
  meter.cost += cost;
  if (meter.cost > COST_LIMIT) throw new LimitError(`cost limit exceeded: an expression may cost ${COST_LIMIT}`);
}

/** Counts work that may cost less than it takes. A unit is about one item compared. */
export function toil(work: number): void {
  const before = meter.work;
  meter.work += work;
  if (meter.work > WORK_LIMIT) throw new LimitError("cost limit exceeded: too many items were compared or copied");
  if (before >> CLOCK_SHIFT !== meter.work >> CLOCK_SHIFT && performance.now() > meter.deadline) {
    throw new LimitError(DEADLINE_PASSED);
  }
}

/** Comes before building a string, bytes or a list, of which `added` is new. */
export function allocate(size: number, added: number = size): void {
  if (size > SIZE_LIMIT) {
    throw new LimitError(`cost limit exceeded: a value may have ${SIZE_LIMIT} items or characters`);
  }
  toil(added);
}

/** Comes before walking the `size` items of a list or map that lies `depth` deep in a value. */
export function descend(depth: number, size: number): void {
  if (depth > MAX_DEPTH) throw new LimitError(`cost limit exceeded: a value may nest ${MAX_DEPTH} deep`);
  toil(4 * size + 4);
}

/** What the server charges for reading so many characters or bytes. */
export function scanCost(length: number): number {
  return Math.ceil(length * 0.1);
}

/** The cost of a function that reads its first argument once. */
export function scanning(text: string): number {
  return scanCost(text.length);
}
