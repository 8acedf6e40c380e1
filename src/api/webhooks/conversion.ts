import type { WebhookConversion } from "../../../schemas/types/apiextensions-v1.ts";
import { checkAnnotations, checkLabels } from "../../kinds/checks/labels.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import { isObject, type Json } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { describeCause, messageOf } from "../../kube/status.ts";
import type { Cluster } from "../cluster.ts";
import { refusal } from "../errors.ts";
import { callEndpoint } from "./endpoint.ts";

const TIMEOUT_SECONDS = 30;

/** Has a CRD's webhook convert, in one call, those of the objects that are of another version. */
export async function convertByWebhook(
  cluster: Cluster,
  { clientConfig = {}, conversionReviewVersions }: WebhookConversion,
  objects: readonly KubeObject[],
  desiredAPIVersion: string,
): Promise<KubeObject[]> {
  const others = objects.filter(({ apiVersion }) => apiVersion !== desiredAPIVersion);
  const version = conversionReviewVersions.find((each) => each === "v1" || each === "v1beta1");
  const request = { uid: crypto.randomUUID(), desiredAPIVersion, objects: others };
  const review = { kind: "ConversionReview", apiVersion: `apiextensions.k8s.io/${version}`, request };
  try {
    const given = objectsIn(await callEndpoint(cluster, clientConfig, review, TIMEOUT_SECONDS), review);
    if (given.length !== others.length) throw new Error(`it gave ${given.length} objects for ${others.length}`);
    const results = new Map(others.map((object, at) => [object, accepted(object, given[at], desiredAPIVersion)]));
    return objects.map((object) => results.get(object) ?? object);
  } catch (error) {
    const { apiVersion, kind } = others[0] as KubeObject;
    throw refusal(500, `conversion webhook for ${apiVersion}, Kind=${kind} failed: ${messageOf(error)}`, undefined, "");
  }
}

function objectsIn(body: Json, review: { kind: string; apiVersion: string; request: { uid: string } }): Json[] {
  if (!isObject(body) || !isObject(body.response)) throw new Error("it must answer with a response");
  const { uid, result, convertedObjects } = body.response;
  const isOwn = body.apiVersion === review.apiVersion && body.kind === review.kind && uid === review.request.uid;
  if (!isOwn && review.apiVersion.endsWith("/v1")) {
    throw new Error(`it must answer with an ${review.apiVersion} ConversionReview that has the request's uid`);
  }
  const { status, message } = isObject(result) ? result : {};
  if (status !== "Success") throw new Error(`${message || "its result.status is not Success"}`);
  return Array.isArray(convertedObjects) ? convertedObjects : [];
}

/** Of the metadata, a webhook can change only labels and annotations. */
function accepted(original: KubeObject, given: Json | undefined, apiVersion: string): KubeObject {
  if (!isObject(given) || !isObject(given.metadata)) throw new Error("it gave an object without metadata");
  const object = given as KubeObject;
  if (object.apiVersion !== apiVersion || object.kind !== original.kind) {
    throw new Error(`it must give a ${original.kind} of ${apiVersion}`);
  }
  for (const field of ["name", "namespace", "uid"] as const) {
    if ((object.metadata[field] ?? "") !== (original.metadata[field] ?? "")) throw new Error(`it changed the ${field}`);
  }

  const { labels, annotations } = object.metadata;
  if (![labels, annotations].every(isTextMap)) throw new Error("it gave labels or annotations that are not text");
  const errors = new FieldErrors();
  errors.at("metadata.labels", labels ?? {}, checkLabels);
  errors.at("metadata.annotations", annotations ?? {}, checkAnnotations);
  if (errors.causes.length > 0) throw new Error(errors.causes.map(describeCause).join("; "));

  const { labels: _labels, annotations: _annotations, ...kept } = original.metadata;
  return { ...object, metadata: { ...kept, ...(labels && { labels }), ...(annotations && { annotations }) } };
}

function isTextMap(value: unknown): boolean {
  return !value || (isObject(value) && Object.values(value).every((each) => typeof each === "string"));
}
