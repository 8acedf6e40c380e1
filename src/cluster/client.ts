import { LRUCache } from "lru-cache";
import type { APIResourceList } from "../kube/discovery.ts";
import { apiVersionOf, type KubeObject, parseKindName } from "../kube/objects.ts";
import { unlessMissing } from "./api-error.ts";
import { type Call, type Connection, sendJson } from "./connection.ts";
import { PageReader } from "./page.ts";
import { groupVersionPath, isPathSegment, type Resource, resourcePath, tidy } from "./resource.ts";
import { parametersOf, type Query, queryOf } from "./scopes.ts";

export type CallLimits = Pick<Call, "signal" | "timeoutMs">;

export interface Page {
  readonly objects: readonly KubeObject[];
  /** The same on every page of one list. A watch starts from it. */
  readonly resourceVersion: string;
}

/** Reads a cluster's objects by kind (`apiVersion/Kind`). What it returns is frozen, and has no managedFields. */
export class ApiClient {
  readonly connection: Connection;
  // Values only, never promises, so that requests on Workers can share a client.
  readonly #discovered = new LRUCache<string, readonly Resource[]>({
    maxSize: 2000,
    sizeCalculation: (resources) => resources.length + 1,
    ttl: 300_000,
    ttlResolution: 0,
  });

  constructor(connection: Connection) {
    if (!/^https?:\/\//.test(connection?.url)) {
      throw new Error("the connection's url must start with https:// or http://");
    }
    this.connection = connection;
  }

  /** `undefined` if the cluster does not serve the kind. That answer is never cached, as a CRD can come at any time. */
  async resource(kind: string, limits?: CallLimits): Promise<Resource | undefined> {
    if (!this.known(kind)) await this.resources(apiVersionOf(parseKindName(kind)), limits);
    return this.known(kind);
  }

  /** What discovery has lately said of a kind, without a call. */
  known(kind: string): Resource | undefined {
    const parsed = parseKindName(kind);
    return this.#discovered
      .get(apiVersionOf(parsed))
      ?.find((resource) => resource.kind === parsed.kind || resource.name === parsed.kind);
  }

  /** Asks for the resources of one API version, without subresources. */
  async resources(apiVersion: string, limits?: CallLimits): Promise<readonly Resource[]> {
    const asked = sendJson<APIResourceList>(this.connection, { path: groupVersionPath(apiVersion), ...limits });
    const answer = await (apiVersion === "v1" ? asked : unlessMissing(asked));
    // A wrong URL answers 404 to everything, and must not pass for an empty cluster.
    if (!answer) await this.resource("v1/Namespace", limits);
    const resources = (answer?.resources ?? [])
      .filter(({ name }) => !name.includes("/"))
      .map(({ kind, name, namespaced, verbs }) => ({ apiVersion, kind, name, namespaced, verbs }));
    this.#discovered.set(apiVersion, resources);
    return resources;
  }

  async get(kind: string, name: string, namespace: string, limits?: CallLimits): Promise<KubeObject | undefined> {
    const resource = await this.resource(kind, limits);
    if (!resource || !isPathSegment(name) || (resource.namespaced && !isPathSegment(namespace))) return undefined;
    const path = resourcePath(resource, namespace, name);
    const object = await unlessMissing(sendJson<KubeObject>(this.connection, { path, ...limits }));
    return object && tidy(resource, object);
  }

  /** One consistent list, a page at a time. `namespace` "" lists all. A kind that is not served has no pages. */
  pages(kind: string, namespace: string, limits?: CallLimits): AsyncGenerator<Page> {
    return this.select(queryOf({ kind, namespace }), limits);
  }

  /** As `pages`, narrowed by name and labels too. */
  async *select(query: Query, limits?: CallLimits): AsyncGenerator<Page> {
    const { kind, namespace } = query;
    const resource = await this.resource(kind, limits);
    if (!resource || (resource.namespaced && namespace && !isPathSegment(namespace))) return;
    const path = resourcePath(resource, namespace);
    const reader = new PageReader(this.connection);
    let next: string | undefined;
    do {
      const asked = reader.read({ path, query: { ...parametersOf(query), continue: next }, ...limits });
      const page = await (next ? asked : unlessMissing(asked));
      if (!page) {
        this.#discovered.delete(resource.apiVersion);
        return;
      }
      const objects = (page.items ?? []).map((item) => tidy(resource, item));
      yield { objects, resourceVersion: page.metadata.resourceVersion ?? "" };
      next = page.metadata.continue;
    } while (next);
  }
}
