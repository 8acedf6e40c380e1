import type { SubjectAccessReviewStatus } from "kubernetes-types/authorization/v1.js";
import type { Authorize } from "../../cel/index.ts";
import type { Authorizer } from "../../cluster/reader.ts";
import { type Awaitable, isPromise } from "../../kube/awaitable.ts";
import { messageOf } from "../../kube/status.ts";

class NotYetKnown {
  readonly answered: Promise<unknown>;

  constructor(answered: Promise<unknown>) {
    this.answered = answered;
  }
}

/** CEL is synchronous. A check whose answer is not in yet stops the evaluation, which starts again once it is. */
export function rememberingAnswers(authorizer: Authorizer): Authorize {
  const answers = new Map<string, SubjectAccessReviewStatus>();
  return (review) => {
    const key = JSON.stringify(review);
    const answer = answers.get(key) ?? authorizer(review);
    if (!isPromise(answer)) return answer;
    const settled = answer.catch((error) => ({ allowed: false, evaluationError: messageOf(error) }));
    throw new NotYetKnown(settled.then((status) => answers.set(key, status)));
  };
}

/** Runs `evaluate`, which must have no effects, until it has every answer. The cost budget bounds the rounds. */
export function withAnswers<T>(evaluate: () => T): Awaitable<T> {
  try {
    return evaluate();
  } catch (thrown) {
    if (thrown instanceof NotYetKnown) return thrown.answered.then(() => withAnswers(evaluate));
    throw thrown;
  }
}
