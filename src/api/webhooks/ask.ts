import { isObject, type Json } from "../../kube/json.ts";
import type { ReviewResponse } from "../../kube/request.ts";
import { messageOf, type Status } from "../../kube/status.ts";
import type { Phase } from "../../pipeline/events.ts";
import type { Subjects } from "../../pipeline/hooks/run.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { decodePatch, responseIn, toReview } from "../../plugins/webhooks/call.ts";
import type { Cluster } from "../cluster.ts";
import { type Refusal, refusal } from "../errors.ts";
import { callEndpoint } from "./endpoint.ts";
import type { Hook } from "./matching.ts";

export interface Asking {
  readonly cluster: Cluster;
  readonly phase: Phase;
  readonly context: ValidateContext;
}

/** Calls one webhook, and gives the operations of its patch. Throws if it refuses, or fails and may not. */
export async function ask({ cluster, phase, context }: Asking, { spec }: Hook, view: Subjects): Promise<Json[]> {
  const { name, clientConfig, admissionReviewVersions, timeoutSeconds = 10 } = spec;
  const version = admissionReviewVersions.find((each) => each === "v1" || each === "v1beta1");
  const request = { ...view.request, uid: crypto.randomUUID() };
  const review = { ...toReview({ ...view, request }), apiVersion: `admission.k8s.io/${version}` };

  let response: ReviewResponse;
  let patch: Json[];
  try {
    response = responseIn(await callEndpoint(cluster, clientConfig, review, timeoutSeconds), review, phase, "it");
    for (const warning of response.warnings ?? []) context.warn(warning);
    patch = response.allowed && response.patch && phase === "mutate" ? decodePatch(response.patch) : [];
  } catch (error) {
    const problem = `failed calling webhook "${name}": ${messageOf(error)}`;
    if (spec.failurePolicy !== "Ignore") throw internalError(problem);
    cluster.observe?.({ type: "notice", message: `${problem}; its failure policy is Ignore` });
    return [];
  }
  if (!response.allowed) throw denial(name, response.status ?? {});
  return patch;
}

export function internalError(message: string): Refusal {
  return refusal(500, `Internal error occurred: ${message}`, { causes: [{ message }] });
}

/** The webhook's own Status goes to the client. People match the words before its message, so they are the server's. */
function denial(name: string, { code, reason, message, details }: Partial<Status>): Refusal {
  const why = message || reason;
  const text = `admission webhook "${name}" denied the request${why ? `: ${why}` : " without explanation"}`;
  return refusal(Math.min(Math.max(code ?? 0, 400), 599), text, isObject(details) ? details : undefined, reason ?? "");
}
