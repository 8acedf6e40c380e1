import type { KubeObject } from "../kube/objects.ts";
import { ApiClient } from "./client.ts";
import type { Connection } from "./connection.ts";
import type { ClusterReader, ReadOptions, Scope } from "./reader.ts";
import { type LiveReadOptions, restReader } from "./rest-reader.ts";
import { covers, keyOf, queryOf, watchesFor } from "./scopes.ts";
import { Informer } from "./watch/informer.ts";
import { Budget } from "./watch/sized-store.ts";

export interface WatchReaderOptions extends LiveReadOptions {
  /** How long each watch lasts, which bounds how long a silent one goes unnoticed. 30 unless given. */
  readonly watchSeconds?: number;
  /** The bound of all caches together, counted as JSON text. What does not fit is read live. 64 MiB unless given. */
  readonly maxBytes?: number;
}

/**
 * Keeps what plugins declare in `reads` in memory, by list then watch. Misses, and all else, are read from the API
 * server. For long-lived processes: it keeps one alive until it is closed.
 */
export function watchReader(
  connection: Connection,
  options: WatchReaderOptions = {},
): Required<Omit<ClusterReader, "convert">> {
  const { watchSeconds = 30, maxBytes = 64 << 20 } = options;
  const client = new ApiClient(connection);
  const rest = restReader(connection, { ...options, shareCalls: true, ttlSeconds: 0 });
  const budget = new Budget(maxBytes);
  let informers = new Map<string, Informer>();
  let byKind = new Map<string, Informer[]>();
  // What a later update adds is read live while it loads: a reload must not take every replica out of service.
  let first: readonly Informer[] | undefined;
  let closed = false;
  let hits = 0;
  let failures = 0;

  function onError(error: Error): void {
    failures++;
    options.onError?.(error);
  }

  function follow(reads: readonly (string | Scope)[]): void {
    if (closed) return;
    const before = informers;
    informers = new Map();
    byKind = new Map();
    for (const query of watchesFor(reads.map((read) => (typeof read === "string" ? { kind: read } : read)))) {
      const informer = before.get(keyOf(query)) ?? new Informer(client, query, { watchSeconds, budget, onError });
      informers.set(keyOf(query), informer);
      byKind.set(query.kind, [...(byKind.get(query.kind) ?? []), informer]);
    }
    for (const [key, informer] of before) if (!informers.has(key)) informer.stop();
    first = (first ?? [...informers.values()]).filter(({ query }) => informers.has(keyOf(query)));
  }

  function fromCache<T>(kind: string, how: ReadOptions | undefined, read: (from: Informer) => T): T | undefined {
    if (how?.live) return undefined;
    for (const informer of byKind.get(kind) ?? []) {
      const hit = read(informer);
      if (!hit) continue;
      hits++;
      return hit;
    }
    return undefined;
  }

  function cachedList(kind: string, namespace: string, how?: ReadOptions): readonly KubeObject[] | undefined {
    const asked = queryOf({ kind, namespace, selector: how?.selector });
    return fromCache(kind, how, (from) => (covers(from.query, asked) ? from.current?.list(namespace) : undefined));
  }

  return {
    cached: true,
    get: (kind, name, namespace, how) =>
      fromCache(kind, how, ({ current }) => current?.get(name, namespace)) ?? rest.get(kind, name, namespace),
    list: (kind, namespace, how) => cachedList(kind, namespace, how) ?? rest.list(kind, namespace, how),
    authorize: rest.authorize,
    follow,
    ready: () => (first ?? []).every(({ hasLoaded }) => hasLoaded),
    stats() {
      const live = rest.stats();
      const ages = [...byKind].map(([kind, own]) => [kind, Math.max(...own.map(({ ageSeconds }) => ageSeconds))]);
      const ageSeconds = Object.fromEntries(ages);
      return { hits, liveReads: live.liveReads, failures: failures + live.failures, ageSeconds };
    },
    close() {
      follow([]);
      closed = true;
    },
  };
}
