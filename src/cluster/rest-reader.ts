import { LRUCache } from "lru-cache";
import type {
  SubjectAccessReview,
  SubjectAccessReviewSpec,
  SubjectAccessReviewStatus,
} from "../../schemas/types/authorization-v1.ts";
import type { Awaitable } from "../kube/awaitable.ts";
import type { KubeObject } from "../kube/objects.ts";
import { ApiClient } from "./client.ts";
import { type Connection, sendJson } from "./connection.ts";
import { separateCalls, sharedCalls } from "./live-calls.ts";
import type { Authorizer, ClusterReader, ReaderStats, ReadOptions } from "./reader.ts";
import { keyOf, type Query, queryOf } from "./scopes.ts";
import { sizeOf, sorted } from "./store.ts";

export interface LiveReadOptions {
  /** The most calls to the API server at once. 16 unless given. */
  readonly maxInFlight?: number;
  /** How long a read may wait for its turn, and how long each of its calls may then take. 5 unless given. */
  readonly timeoutSeconds?: number;
  /** Told of each failed call. */
  readonly onError?: (error: Error) => void;
}

export interface RestReaderOptions extends LiveReadOptions {
  /** How long an answer is used again. 10 unless given; 0 keeps nothing. */
  readonly ttlSeconds?: number;
  /** The cache's bound, counted as JSON text. 4 MiB unless given. */
  readonly maxBytes?: number;
  /** Lets concurrent reads of one object share a call. Off unless given: edge runtimes forbid it. */
  readonly shareCalls?: boolean;
}

export interface RestReader extends ClusterReader {
  stats(): ReaderStats;
  readonly authorize: Authorizer;
}

const MAX_WAITING = 2048;
const LARGEST_LIST_BYTES = 64 << 20;

/** Reads on demand and remembers answers briefly. It does nothing between requests, and so suits the edge. */
export function restReader(connection: Connection, options: RestReaderOptions = {}): RestReader {
  const { ttlSeconds = 10, maxBytes = 4 << 20, maxInFlight = 16, timeoutSeconds = 5, shareCalls, onError } = options;
  const client = new ApiClient(connection);
  const limits = { timeoutMs: timeoutSeconds * 1000 };
  const inTurn = (shareCalls ? sharedCalls : separateCalls)({ maxInFlight, maxWaiting: MAX_WAITING, ...limits });
  const counts = { hits: 0, liveReads: 0, failures: 0 };
  const cache = new LRUCache<string, object>({
    maxSize: maxBytes,
    sizeCalculation: (value, key) => key.length + sizeOf(value),
    ttl: Math.ceil(ttlSeconds * 1000),
    // Any other resolution sets timers, which do not outlive a request at the edge.
    ttlResolution: 0,
  });

  async function ask<T>(key: string, call: () => Promise<T>): Promise<T> {
    try {
      return await inTurn(key, () => {
        counts.liveReads++;
        return call();
      });
    } catch (error) {
      counts.failures++;
      onError?.(error as Error);
      throw error;
    }
  }

  function read<T extends object | undefined>(
    key: string,
    how: ReadOptions | undefined,
    call: () => Promise<T>,
  ): Awaitable<T> {
    const hit = how?.live ? undefined : cache.get(key);
    if (hit) {
      counts.hits++;
      return hit as T;
    }
    return ask(key, async () => {
      const value = await call();
      // Setting `undefined` deletes: a miss is never remembered.
      if (ttlSeconds > 0) cache.set(key, value);
      return value;
    });
  }

  async function listAll(query: Query): Promise<readonly KubeObject[]> {
    const mostBytes = Math.max(maxBytes, LARGEST_LIST_BYTES);
    const objects: KubeObject[] = [];
    let bytes = 0;
    for await (const page of client.select(query, limits)) {
      bytes += sizeOf(page.objects);
      if (bytes > mostBytes) throw new Error(`the list of ${query.kind} is larger than ${mostBytes} bytes`);
      objects.push(...page.objects);
    }
    return sorted(objects);
  }

  async function review(spec: SubjectAccessReviewSpec): Promise<SubjectAccessReviewStatus> {
    const body = { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview", spec };
    const path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
    const { status } = await sendJson<SubjectAccessReview>(connection, { method: "POST", path, body, ...limits });
    return status ?? { allowed: false };
  }

  // Requests from many namespaces share what they learn of a cluster-scoped kind.
  const scopeOf = (kind: string, namespace: string): string =>
    client.known(kind)?.namespaced === false ? "" : namespace;

  return {
    cached: ttlSeconds > 0,
    get: (kind, name, namespace, how) =>
      read(JSON.stringify([kind, scopeOf(kind, namespace), name]), how, () =>
        client.get(kind, name, namespace, limits),
      ),
    list(kind, namespace, how) {
      const query = queryOf({ kind, namespace: scopeOf(kind, namespace), selector: how?.selector });
      return read(keyOf(query), how, () => listAll(query));
    },
    authorize: (spec) => ask(JSON.stringify(spec), () => review(spec)),
    stats: () => ({ ...counts, ageSeconds: {} }),
  };
}
