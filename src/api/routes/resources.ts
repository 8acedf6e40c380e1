import type { UserInfo } from "../../kube/request.ts";
import { deprecationOf } from "../../schema/deprecation.ts";
import type { Cluster } from "../cluster.ts";
import { perform, resolve } from "../dispatch.ts";
import { refusal, statusOf } from "../errors.ts";
import { Watch } from "../read/watch.ts";
import type { Attributes } from "../request.ts";
import { negotiate } from "./accept.ts";
import { readBody } from "./body.ts";
import { formsOf } from "./forms.ts";
import { answerResponse, statusResponse, watchResponse } from "./respond.ts";

/** What comes with each request. Only one from the same process has a `caller`. */
export type Origin = { readonly cluster: Cluster; readonly caller: UserInfo | undefined };

/** Answers an authorized request for a resource. */
export async function serveResource(
  { cluster, caller }: Origin,
  http: Request,
  attributes: Attributes,
  query: URLSearchParams,
): Promise<Response> {
  const kind = resolve(cluster, attributes);
  const warnings = new Set<string>();
  const deprecation = deprecationOf(kind, cluster.schemas);
  if (deprecation) warnings.add(deprecation);
  try {
    const format = negotiate(http.headers.get("accept"), formsOf(attributes.verb));
    const body = await readBody(http, attributes, kind, cluster.schemas);
    const request = { ...attributes, query, body, userAgent: http.headers.get("user-agent") ?? "", warnings };
    const call = { cluster, request, kind };
    if (request.verb !== "watch") return await answerResponse(call, format, await perform(call));
    if (format.isYaml) throw refusal(406, "a watch is sent as application/json", undefined, "NotAcceptable");
    // A server cancels the body when its client goes, and Deno warns whoever asks it for the signal.
    return watchResponse(call, format, new Watch(call), caller && http.signal);
  } catch (error) {
    return statusResponse(statusOf(error), warnings);
  }
}
