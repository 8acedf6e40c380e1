import { type Awaitable, isPromise } from "../kube/awaitable.ts";
import { messageOf } from "../kube/status.ts";
import { DEADLINE_PASSED, LimitError, meter } from "./values/meter.ts";
import { CelError } from "./values/value.ts";

class NotYetKnown {
  readonly answered: Promise<unknown>;

  constructor(answered: Promise<unknown>) {
    this.answered = answered;
  }
}

let running: Replay | undefined;

/**
 * Lets CEL, which is synchronous, wait. A call whose answer is not in yet stops the evaluation, which starts again once
 * it is. Each such call has a cost, so the budget bounds the rounds. One Replay serves one policy in one request.
 */
export class Replay {
  readonly #deadline: number;
  #answers: Map<string, unknown> | undefined;

  /** Past `deadline`, on the clock of `performance.now()`, an evaluation ends in a LimitError. */
  constructor(deadline: number = Number.POSITIVE_INFINITY) {
    this.#deadline = deadline;
  }

  /** Runs `evaluate`, which must have no effects, until it has every answer. */
  run<T>(evaluate: () => T): Awaitable<T> {
    const outer = running;
    const outerDeadline = meter.deadline;
    running = this;
    meter.deadline = this.#deadline;
    try {
      return evaluate();
    } catch (thrown) {
      if (thrown instanceof NotYetKnown) return thrown.answered.then(() => this.run(evaluate));
      throw thrown;
    } finally {
      running = outer;
      meter.deadline = outerDeadline;
    }
  }

  answer<T>(key: string, ask: () => Awaitable<T>): T | CelError {
    const answers = (this.#answers ??= new Map());
    if (answers.has(key)) return answers.get(key) as T | CelError;
    if (performance.now() > this.#deadline) throw new LimitError(DEADLINE_PASSED);
    const answer = attempt(ask);
    if (isPromise(answer)) throw new NotYetKnown(answer.then((settled) => answers.set(key, settled)));
    answers.set(key, answer);
    return answer;
  }
}

/**
 * For a library: the answer of a call that may have to wait, or that would differ the next time. `ask` is called once
 * for each `key`, and its failure is an error of the expression.
 */
export function awaited<T>(key: string, ask: () => Awaitable<T>): T | CelError {
  return running ? running.answer(key, ask) : new CelError("this function cannot be called here");
}

export function canWait(): boolean {
  return running !== undefined;
}

function attempt<T>(ask: () => Awaitable<T>): Awaitable<T | CelError> {
  const failure = (error: unknown): CelError => new CelError(messageOf(error));
  try {
    const answer = ask();
    return isPromise(answer) ? answer.catch(failure) : answer;
  } catch (error) {
    return failure(error);
  }
}
