import { ApiClient } from "./client.ts";
import type { Connection } from "./connection.ts";
import { Informer } from "./informer.ts";
import type { ClusterReader, Scope } from "./reader.ts";
import { type LiveReadOptions, restReader } from "./rest-reader.ts";

export interface WatchReaderOptions extends LiveReadOptions {
  /** How long each watch lasts, which bounds how long a silent one goes unnoticed. 30 unless given. */
  readonly watchSeconds?: number;
}

/**
 * Keeps the kinds that plugins declare in `reads` in memory, by list then watch. Misses, and all other kinds, are read
 * from the API server. For long-lived processes: it keeps one alive until it is closed.
 */
export function watchReader(connection: Connection, options: WatchReaderOptions = {}): Required<ClusterReader> {
  const { watchSeconds = 30, ...liveOptions } = options;
  const client = new ApiClient(connection);
  const rest = restReader(connection, { ...liveOptions, shareCalls: true, ttlSeconds: 0 });
  const informers = new Map<string, Informer>();
  // Kinds that a later update adds are read live while they load: a reload must not take every replica out of service.
  let firstKinds: readonly string[] | undefined;
  let closed = false;
  let hits = 0;
  let failures = 0;

  function onError(error: Error): void {
    failures++;
    options.onError?.(error);
  }

  function follow(reads: readonly (string | Scope)[]): void {
    const kinds = reads.map((read) => (typeof read === "string" ? read : read.kind));
    if (closed) return;
    firstKinds = (firstKinds ?? kinds).filter((kind) => kinds.includes(kind));
    for (const [kind, informer] of informers) {
      if (kinds.includes(kind)) continue;
      informer.stop();
      informers.delete(kind);
    }
    for (const kind of kinds) {
      if (!informers.has(kind)) informers.set(kind, new Informer(client, kind, { watchSeconds, onError }));
    }
  }

  function counted<T>(hit: T | undefined): T | undefined {
    if (hit) hits++;
    return hit;
  }

  return {
    cached: true,
    get: (kind, name, namespace, how) =>
      counted(how?.live ? undefined : informers.get(kind)?.get(name, namespace)) ?? rest.get(kind, name, namespace),
    list: (kind, namespace, how) =>
      counted(how?.live ? undefined : informers.get(kind)?.list(namespace)) ?? rest.list(kind, namespace),
    authorize: rest.authorize,
    follow,
    ready: () => (firstKinds ?? []).every((kind) => informers.get(kind)?.synced),
    stats() {
      const live = rest.stats();
      const ageSeconds = Object.fromEntries([...informers].map(([kind, informer]) => [kind, informer.ageSeconds]));
      return { hits, liveReads: live.liveReads, failures: failures + live.failures, ageSeconds };
    },
    close() {
      follow([]);
      closed = true;
    },
  };
}
