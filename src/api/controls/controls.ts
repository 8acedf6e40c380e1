import * as v from "valibot";
import { checkShape } from "../../options/check.ts";
import { fields, flag } from "../../options/shapes.ts";
import type { Cluster } from "../cluster.ts";
import type { Loop } from "../controllers/loop.ts";
import type { Fault, RecordedRequest, RequestFilter } from "./requests.ts";
import { restore, type Snapshot, snapshotOf } from "./snapshot.ts";

/** What a test can do to an API server, and no client can. */
export interface Controls {
  /** Resolves once the controllers have nothing left to do, to a line for each thing that they could not do. */
  settle(): Promise<string[]>;
  /** All that is stored, once the controllers have settled. */
  snapshot(): Promise<Snapshot>;
  /** Puts the objects back as they were, past any finalizer or policy. It forgets the requests and the faults. */
  restore(snapshot: Snapshot): Promise<void>;
  /** Among the last 10,000 requests, in the order of their answers. */
  requests(filter?: RequestFilter): RecordedRequest[];
  /** Refuses the next requests that match, such as `{ verb: "patch", code: 409 }`. Returns a function that ends that. */
  fail(fault: Fault): () => void;
  /** Ends the open watches, and gives their number. With `expired` they end with a 410, so clients must list again. */
  breakWatches(options?: { readonly expired?: boolean }): number;
}

export function controlsOf(cluster: Cluster, loop: Loop): Controls {
  const { storage, requests, watches } = cluster;
  return {
    settle: () => loop.settle(),
    async snapshot() {
      await loop.settle();
      return snapshotOf(storage);
    },
    async restore(snapshot) {
      await loop.settle();
      restore(storage, snapshot);
      requests.clear();
      await cluster.catchUp();
      await loop.settle();
    },
    requests: (filter) => requests.find(filter),
    fail: (fault) => requests.inject(fault),
    breakWatches(options = {}) {
      checkShape(fields({ expired: v.optional(flag()) }), options, "breakWatches");
      const open = [...watches];
      for (const watch of open) watch.end(options);
      return open.length;
    },
  };
}
