import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { equal } from "../../src/kube/json.ts";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";
import { failure } from "../../src/kube/status.ts";

export interface FakeCall {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: Record<string, unknown>;
  body: any;
}

const ROUTE = /^\/(?:api|apis\/([^/]+))\/([^/]+)(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+))?(?:\/([^/]+))?$/;
const PAGE_SIZE = 2;

export function reply(response: ServerResponse, code: number, body: unknown, headers = {}): true {
  response.writeHead(code, headers).end(typeof body === "string" ? body : stringifyJson(body));
  return true;
}

/** Discovery, get, paged list, watch, create and update over plain HTTP, until the test ends. */
export async function fakeApiServer(...initial: any[]) {
  const resources: any[] = [];
  const objects = new Map<string, any>();
  const history: { type: string; object: any }[] = [];
  const watches = new Map<ServerResponse, string>();
  const keyOf = ({ kind, metadata }) => `${kind}/${metadata.namespace ?? ""}/${metadata.name}`;

  function record(type: string, written: any) {
    const object = { ...written, metadata: { ...written.metadata, resourceVersion: String(history.length + 2) } };
    if (type === "DELETED") objects.delete(keyOf(object));
    else objects.set(keyOf(object), object);
    history.push({ type, object });
    if (!fake.silent) fake.emit(object.kind, `${stringifyJson({ type, object })}\n`);
    return object;
  }

  const fake = {
    url: "",
    calls: [] as FakeCall[],
    /** While true, open watches hear nothing. */
    silent: false,
    /** Sees each call first, and gives `true` if it has answered it. */
    intercept: (_call: FakeCall, _response: ServerResponse): unknown => false,
    serve(apiVersion: string, kind: string, namespaced: boolean, verbs = ["get", "list", "watch"]) {
      resources.push({ apiVersion, kind, name: `${kind.toLowerCase()}s`, namespaced, verbs });
    },
    put: (object) => record(objects.has(keyOf(object)) ? "MODIFIED" : "ADDED", object),
    remove: (object) => record("DELETED", object),
    find: (kind: string, name: string, namespace?: string) =>
      objects.get(keyOf({ kind, metadata: { name, namespace } })),
    emit(kind: string, bytes: string | Uint8Array) {
      for (const [response, watched] of watches) if (watched === kind) response.write(bytes);
    },
    watches: () => [...watches.keys()],
  };

  function answer({ method, path, query, body }: FakeCall, response: ServerResponse) {
    const [, group, version, namespace, plural, name] = ROUTE.exec(decodeURIComponent(path)) ?? [];
    const served = resources.filter(({ apiVersion }) => apiVersion === (group ? `${group}/${version}` : version));
    if (served.length > 0 && !plural) return reply(response, 200, { resources: served });
    const kind = served.find((resource) => resource.name === plural)?.kind;
    if (!kind) return reply(response, 404, "404 page not found");

    const found = fake.find(kind, name ?? body?.metadata.name, namespace);
    if (name && !found) return reply(response, 404, failure(404, "not found"));
    if (body) {
      if (found && body.metadata.resourceVersion !== found.metadata.resourceVersion) {
        return reply(response, 409, failure(409, "conflict"));
      }
      const object = { ...body, metadata: { ...body.metadata, namespace } };
      if (query.dryRun) return reply(response, 200, object);
      return reply(response, method === "POST" ? 201 : 200, equal(object, found) ? found : fake.put(object));
    }
    if (name) return reply(response, 200, found);
    if (query.watch) {
      response.on("close", () => watches.delete(response)).flushHeaders();
      watches.set(response, kind);
      const missed = history.slice(Number(query.resourceVersion) - 1).filter(({ object }) => object.kind === kind);
      return response.write(missed.map((event) => `${stringifyJson(event)}\n`).join(""));
    }
    const all = [...objects.values()].filter(
      (one) => one.kind === kind && (!namespace || one.metadata.namespace === namespace),
    );
    const end = Number(query.continue ?? 0) + PAGE_SIZE;
    return reply(response, 200, {
      metadata: { resourceVersion: String(history.length + 1), continue: end < all.length ? String(end) : undefined },
      items: all.slice(end - PAGE_SIZE, end).map((item) => ({ ...item, apiVersion: undefined, kind: undefined })),
    });
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, fake.url);
    const text = (await request.setEncoding("utf8").toArray()).join("");
    const { method, headers } = request;
    const call = {
      method: method!,
      path: pathname,
      query: Object.fromEntries(searchParams),
      headers,
      body: text ? parseJson(text) : undefined,
    };
    fake.calls.push(call);
    if ((await fake.intercept(call, response)) !== true) answer(call, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  fake.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  fake.serve("v1", "Namespace", false);
  fake.serve("v1", "ConfigMap", true);
  for (const object of initial) fake.put(object);
  return fake;
}

export function configMap(name: string, data = {}, namespace = "default") {
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace }, data };
}
