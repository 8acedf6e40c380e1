import { bareNamespace, fixedReader } from "../cluster/fixed.ts";
import type { ClusterReader, ReadOptions } from "../cluster/reader.ts";
import { ALL_KINDS } from "../kinds/tables/all.ts";
import type { KubeObject } from "../kube/objects.ts";
import { flatten, isDefinition } from "../pipeline/load/resources.ts";
import { stored } from "../pipeline/load/stored-resource.ts";
import { newestSchemas, newestServer } from "./stand-in.ts";

/** A cluster for the `cluster` option of an admission. Like a real one, it answers from a cache unless asked not to. */
export interface FakeCluster extends ClusterReader {
  /** Creates or replaces objects. */
  apply(...objects: object[]): void;
  remove(kind: string, name: string, namespace?: string): void;
  /** From now on the cache sees no change, and only a live read does. */
  lag(): void;
  catchUp(): void;
  /** How many reads went past the cache. */
  readonly liveReads: number;
}

export function fakeCluster(initial: readonly object[] = []): FakeCluster {
  let objects: KubeObject[] = [];
  let live = fixedReader(objects);
  let cache: ClusterReader | undefined;
  let liveReads = 0;

  const store = (next: KubeObject[]): void => {
    objects = next;
    live = withEveryNamespace(fixedReader(objects));
  };
  const source = (options?: ReadOptions): ClusterReader => {
    if (!options?.live) return cache ?? live;
    liveReads++;
    return live;
  };

  const cluster: FakeCluster = {
    cached: true,
    get: async (kind, name, namespace, options) =>
      (await source(options).get(kind, name, namespace)) ??
      (options?.live ? undefined : source({ live: true }).get(kind, name, namespace)),
    list: async (kind, namespace, options) => source(options).list(kind, namespace),
    apply(...added) {
      const manifests = flatten(added);
      const schemas = newestSchemas([...objects, ...manifests].filter(isDefinition));
      store([...objects, ...manifests.map((manifest) => stored(manifest, ALL_KINDS, schemas, newestServer(), []))]);
    },
    remove(kind, name, namespace = "default") {
      // Every version that was applied, or an earlier one would show again.
      const isIt = (object: KubeObject): boolean => fixedReader([object]).get(kind, name, namespace) !== undefined;
      store(objects.filter((object) => !isIt(object)));
    },
    lag() {
      cache ??= live;
    },
    catchUp() {
      cache = undefined;
    },
    get liveReads() {
      return liveReads;
    },
  };
  cluster.apply(...initial);
  return cluster;
}

function withEveryNamespace(reader: ClusterReader): ClusterReader {
  return {
    list: reader.list,
    get: (kind, name, namespace) =>
      reader.get(kind, name, namespace) ?? (kind === "v1/Namespace" ? bareNamespace(name) : undefined),
  };
}
