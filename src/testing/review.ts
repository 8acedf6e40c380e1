import { ALL_KINDS } from "../kinds/tables/all.ts";
import { defaultsIn } from "../kinds/tables/table.ts";
import type { AdmissionReview, UserInfo } from "../kube/request.ts";
import { type AdmitRequest, malformed } from "../pipeline/write/admit-request.ts";
import { withoutDates } from "../pipeline/write/dates.ts";
import { receive } from "../pipeline/write/receive.ts";
import { toReview } from "../plugins/webhooks/call.ts";
import { newestSchemas, newestServer, withDefinitionFor } from "./stand-in.ts";
import { forSubResource } from "./sub-resources.ts";

export interface ReviewOptions extends Omit<AdmitRequest, "object"> {
  /** CRDs. Without its CRD, a custom kind has a guessed plural, and is namespaced unless `namespace` is "". */
  readonly resources?: readonly object[];
}

export const TEST_USER: UserInfo = { username: "test-user", groups: ["system:authenticated"] };

/**
 * The AdmissionReview that an API server would send for a manifest: decoded, defaulted and in its namespace. On DELETE
 * the manifest is the old object. On UPDATE it is also the old object, unless that is given.
 */
export function reviewOf(manifest: object, { resources, ...options }: ReviewOptions = {}): AdmissionReview {
  const request = forSubResource({ userInfo: TEST_USER, object: manifest, oldObject: manifest, ...options });
  const schemas = newestSchemas(withDefinitionFor(request, resources));
  const server = newestServer();
  const unreadable = malformed(request);
  const received = unreadable ? { status: unreadable } : receive(schemas, server, withoutDates(request));
  if ("status" in received) throw new Error(`an API server would send no review: ${received.status.message}`);
  const { defaults } = received.schema ? defaultsIn(ALL_KINDS, received.schema) : {};
  for (const each of [received.object, received.oldObject]) if (each) defaults?.(each, server);
  return toReview(received);
}
