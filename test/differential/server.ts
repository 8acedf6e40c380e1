// The server's side of a comparison.
import type { ApiServer } from "../support/api-server.ts";
import { until } from "../support/processes.ts";
import type { Answer } from "./compare.ts";
import { readDocuments } from "./documents.ts";

/** One request to an API server. A refusal is an answer like any other. */
export type Call = ApiServer["request"];

const NAMESPACE = "shop";
/** A stored object of these kinds would change the answers for its neighbours. */
const KEPT_APART = ["LimitRange", "PodDisruptionBudget", "ResourceQuota"];

export const namespaceFor = (kind: string) => (KEPT_APART.includes(kind) ? "limits" : NAMESPACE);

export const rootOf = (apiVersion: string) => (apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`);

/** Gives the server the namespaces, CRDs and policies in cluster/, and returns those that it took. */
export async function install(call: Call): Promise<object[]> {
  const installed = [];
  for (const object of readDocuments("cluster")) {
    const root = rootOf(object.apiVersion);
    const resource = (await call("GET", root)).body.resources?.find(({ kind }) => kind === object.kind);
    if (!resource) continue;
    const scope = resource.namespaced ? `/namespaces/${object.metadata.namespace}` : "";
    const { status, body } = await call("POST", `${root}${scope}/${resource.name}`, object);
    if (status !== 201) throw new Error(`cannot install ${object.metadata.name}: ${body.message}`);
    installed.push(object);
  }

  const path = `/api/v1/namespaces/${NAMESPACE}/configmaps?dryRun=All`;
  const policed = { metadata: { name: "ready", labels: { policed: "yes" } }, data: { ready: "yes" } };
  const mutates = installed.some(({ kind }) => kind === "MutatingAdmissionPolicy");
  await until("the policies", async () => {
    const { headers, body } = await call("POST", path, policed);
    return headers.warning?.includes("'zones'") && (!mutates || body.metadata.annotations);
  });
  for (const version of ["v1", "v1beta1"]) {
    const published = async () => (await call("GET", `/openapi/v3/apis/shop.example.com/${version}`)).body.components;
    await until("the CRDs' OpenAPI", published);
  }
  return installed;
}

/** Sends what `admit()` would take. `path` is the collection's. */
export async function ask(call: Call, path: string, request): Promise<Answer> {
  const { operation, name, subResource, object, options, fieldValidation, dryRun } = request;
  const method = { CREATE: "POST", UPDATE: "PUT", DELETE: "DELETE" }[operation];
  const url = [path, name && encodeURIComponent(name), subResource].filter(Boolean).join("/");
  const query = `?fieldValidation=${fieldValidation}${dryRun ? "&dryRun=All" : ""}`;
  const { status, body, headers } = await call(method, url + query, object ?? options).catch(hangUp);
  if (status >= 300) return { allowed: false, status: body };
  return { allowed: true, object: withoutManagers(body), warnings: warningsIn(headers.warning ?? "") };
}

export function withoutManagers(object) {
  delete object.metadata?.managedFields;
  return object;
}

export function warningsIn(header: string): string[] {
  const quoted = Buffer.from(header, "latin1")
    .toString()
    .matchAll(/299 - "((?:[^"\\]|\\.)*)"/g);
  return Array.from(quoted, ([, text]) => text.replace(/\\(.)/g, "$1"));
}

/** Some requests make the server's handler panic, and it drops the connection. */
export function hangUp(error) {
  if (![error.code, error.cause?.code].includes("ECONNRESET")) throw error;
  return { status: 500, headers: {}, body: { code: 500, message: "the server hung up" } };
}
