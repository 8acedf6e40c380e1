// Compiling policies, and the first run of any function, cost far more than a request. The platform allows a Worker
// a second of CPU to start, and may allow a request only 10 ms, so that work is done at the start.
import { admissionWith, type Parts } from "../../src/admission.ts";
import { assemble } from "../../src/http/app.ts";
import { Refusal } from "../../src/http/responses.ts";
import { readReview } from "../../src/http/review-request.ts";
import { answerTo } from "../../src/http/review-response.ts";
import type { AdmissionOptions } from "../../src/pipeline/load/options.ts";
import type { Plugin } from "../../src/pipeline/plugin.ts";

const POD = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "rehearsal", namespace: "default" },
  spec: { containers: [{ name: "main", image: "rehearsal:1" }] },
};

/** Stands in for the user's plugins, which may do what a start must not, such as fetch or draw random numbers. */
const UNDERSTUDY: Plugin = {
  name: "understudy",
  match: { kinds: ["v1/Pod"] },
  mutate({ object }) {
    object.metadata.labels = { rehearsed: "yes" };
  },
};

/**
 * Loads `options`, whose compiled policies stay cached for the real load, and has them judge a Pod. It must be given
 * no reader or observer: nothing may be heard of it.
 */
export async function rehearse(parts: Parts, options: AdmissionOptions): Promise<void> {
  const admission = await admissionWith(parts, { ...options, plugins: [UNDERSTUDY] });
  const review = readReview({
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    request: {
      uid: "rehearsal",
      operation: "CREATE",
      kind: { group: "", version: "v1", kind: "Pod" },
      resource: { group: "", version: "v1", resource: "pods" },
      namespace: "default",
      object: structuredClone(POD),
    },
  });
  if (review instanceof Refusal) throw new Error(review.message);

  // The app's own check that Namespaces can be known is for the real load.
  const { app, metrics } = assemble({ ...admission, declareWebhook() {} });
  const given = { assumesNamespaces: true, observe: metrics.observer("") };
  for (const phase of ["mutate", "validate"] as const) {
    app.router.match("POST", `/${phase}`);
    answerTo(review, await admission.review(phase, review, given));
  }
}
