import { onTestFinished } from "vitest";
import { createApiServer } from "../../src/api/index.ts";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";

export const CORE = "/api/v1/namespaces/default";
export const APPS = "/apis/apps/v1/namespaces/default";
export const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
export const APPLY = { "content-type": "application/apply-patch+yaml" };
export const TABLE = { accept: "application/json;as=Table;g=meta.k8s.io;v=v1" };

/** An API server in this process, which is closed when the test ends. A PATCH is a merge unless its headers differ. */
export async function startCluster(options = {}) {
  const api = await createApiServer({ kubernetesVersion: "1.34", ...options });
  onTestFinished(() => api.close());

  async function call(method: string, path: string, body?: unknown, headers = {}) {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const sent = typeof body === "string" || body instanceof Uint8Array ? body : body && stringifyJson(body);
    const init = { method, body: sent, headers: { "content-type": type, "user-agent": "test", ...headers } };
    const response = await api.fetch(`https://cluster.example${path}`, init);
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { code: response.status, headers: response.headers, body: (isJson ? parseJson(text) : text) as any };
  }

  /** Gives the body, and throws unless the call succeeds. */
  async function must(method: string, path: string, body?: unknown, headers = {}) {
    const answer = await call(method, path, body, headers);
    if (answer.code >= 300) throw new Error(`${method} ${path}: ${answer.code} ${answer.body.message}`);
    return answer.body;
  }

  /** `take` gives the next events, or fewer if the watch ends first. */
  async function watch(path: string, query = "") {
    const response = await api.fetch(`https://cluster.example${path}?watch=1&${query}`);
    const reader = response.body.getReader();
    const events = [];
    async function take(count = Number.POSITIVE_INFINITY) {
      while (events.length < count) {
        const { done, value } = await reader.read();
        if (done) break;
        events.push(...new TextDecoder().decode(value).trim().split("\n").map(parseJson));
      }
      return events.splice(0, count);
    }
    return { take, cancel: () => reader.cancel() };
  }

  return { api, call, must, watch };
}

export function deployment(spec = {}, metadata = {}): any {
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "images.example/web:1" }] } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", ...metadata },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}
