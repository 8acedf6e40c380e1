// The kinds that ask who someone is and what they may do. The answer is the question with a status.
import type { TokenReviewSpec } from "../../../schemas/types/authentication-v1.ts";
import type { SubjectAccessReviewSpec } from "../../../schemas/types/authorization-v1.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { Call } from "../cluster.ts";
import type { Answer } from "../request.ts";
import { admitBody } from "../write/admit.ts";
import { bearerOf } from "./authenticate.ts";
import { answerReview, decide, grantsOf, missingRoles } from "./rbac.ts";

export async function reviewToken(call: Call): Promise<Answer> {
  const review = await admitBody(call, call.kind);
  const { token = "", audiences } = review.spec as TokenReviewSpec;
  const verdict = await bearerOf(call.cluster, token, audiences);
  const status = "error" in verdict ? { user: {}, ...verdict } : { authenticated: true, ...verdict };
  return { code: 201, body: { ...review, status } };
}

export async function reviewSelf(call: Call): Promise<Answer> {
  const { apiVersion, kind } = await admitBody(call, call.kind);
  const metadata = { creationTimestamp: timestampOf(call.cluster.server.now()) };
  return { code: 201, body: { kind, apiVersion, metadata, status: { userInfo: call.request.user } } };
}

export async function reviewAccess(call: Call): Promise<Answer> {
  const review = await admitBody(call, call.kind);
  const status = answerReview(call.cluster.storage, review.spec as SubjectAccessReviewSpec);
  return { code: 201, body: { ...review, status } };
}

export async function reviewOwnAccess(call: Call): Promise<Answer> {
  const review = await admitBody(call, call.kind);
  const status = decide(call.cluster.storage, call.request.user, review.spec as SubjectAccessReviewSpec);
  return { code: 201, body: { ...review, status } };
}

export async function reviewOwnRules(call: Call): Promise<Answer> {
  const { apiVersion, kind, spec } = await admitBody(call, call.kind);
  const grants = grantsOf(call.cluster.storage, call.request.user, (spec as { namespace: string }).namespace);
  const rules = grants.flatMap((grant) => grant.rules ?? []);
  const evaluationError = missingRoles(grants);
  const status = {
    resourceRules: rules.filter(({ resources }) => resources),
    nonResourceRules: rules.filter(({ nonResourceURLs }) => nonResourceURLs),
    incomplete: false,
    ...(evaluationError && { evaluationError }),
  };
  return { code: 201, body: { kind, apiVersion, metadata: {}, spec: {}, status } };
}
