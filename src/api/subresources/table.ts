import { reviewAccess, reviewOwnAccess, reviewOwnRules, reviewSelf, reviewToken } from "../access/reviews.ts";
import { requestToken } from "../access/token-request.ts";
import type { Handler } from "../cluster.ts";
import { bind } from "./binding.ts";
import { refuseConnection } from "./connection.ts";
import { evict } from "./eviction.ts";
import { handleScale } from "./scale.ts";

/**
 * The endpoints that do more than read or write an object, by `resource` or `resource/subresource`, with the resource
 * as storage names it. Any other subresource, such as `status`, is a write to the object under rules of its own.
 */
export const HANDLERS = new Map<string, Handler>([
  ["*/scale", handleScale],
  ["bindings", bind],
  ["localsubjectaccessreviews.authorization.k8s.io", reviewAccess],
  ["nodes/proxy", refuseConnection],
  ["pods/attach", refuseConnection],
  ["pods/binding", bind],
  ["pods/eviction", evict],
  ["pods/exec", refuseConnection],
  ["pods/log", refuseConnection],
  ["pods/portforward", refuseConnection],
  ["pods/proxy", refuseConnection],
  ["selfsubjectaccessreviews.authorization.k8s.io", reviewOwnAccess],
  ["selfsubjectreviews.authentication.k8s.io", reviewSelf],
  ["selfsubjectrulesreviews.authorization.k8s.io", reviewOwnRules],
  ["serviceaccounts/token", requestToken],
  ["services/proxy", refuseConnection],
  ["subjectaccessreviews.authorization.k8s.io", reviewAccess],
  ["tokenreviews.authentication.k8s.io", reviewToken],
]);
