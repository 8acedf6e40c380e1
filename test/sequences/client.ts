// Makes up calls. Each server has a client of its own, with the same seed: while they answer alike, so do the clients.
import { copy, isObject } from "../../src/kube/json.ts";
import { edited, places } from "../differential/edits.ts";
import type { Random } from "../differential/random.ts";
import type { Seed } from "../differential/seeds.ts";

export interface Request {
  method: string;
  path: string;
  body?: unknown;
  headers?: Record<string, string>;
}

/** One kind, in all the versions and variants that there are seeds for, and the names that its objects get. */
export interface Subject {
  seeds: Seed[];
  names: string[];
}

const MANAGERS = ["one", "two", "three", "kubectl"];
const FINALIZERS = ["example.com/one", "example.com/two"];
const TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1";
const PARTIAL = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
const PATCH = {
  json: "application/json-patch+json",
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
  apply: "application/apply-patch+yaml",
};

export function createClient({ seeds, names }: Subject, random: Random) {
  const { chance, pick } = random;
  /** By name, each object as it was read, oldest first. */
  const seen = new Map<string, any[]>();
  /** Most fields cannot change, so a name mostly sticks to one variant. */
  const usual = new Map(names.map((name) => [name, pick(seeds)]));
  let nextPage: string | undefined;

  const sorted = (value) =>
    isObject(value)
      ? Object.fromEntries(
          Object.keys(value)
            .sort()
            .map((key) => [key, sorted(value[key])]),
        )
      : Array.isArray(value)
        ? value.map(sorted)
        : value;
  const some = <T>(items: readonly T[], probability = 0.5) => items.filter(() => chance(probability));

  /** Now and then an older one, which is then out of date. */
  function read(name: string) {
    const versions = seen.get(name) ?? [];
    return copy(chance(0.12) ? pick(versions) : versions.at(-1));
  }

  function metadataFor(name: string) {
    const entries = (keys: string[]) => Object.fromEntries(some(keys).map((key) => [key, pick(["a", "b"])]));
    const owners = some(names, 0.15).flatMap((other) => read(other) ?? []);
    const ownerReferences = owners.map(({ apiVersion, kind, metadata }) => ({
      apiVersion,
      kind,
      name: metadata.name,
      uid: metadata.uid,
      blockOwnerDeletion: chance(0.5),
    }));
    const finalizers = some(FINALIZERS, 0.15);
    return {
      name,
      labels: entries(["tier", "zone"]),
      ...(chance(0.5) && { annotations: entries(["note", "example.com/why"]) }),
      ...(finalizers.length > 0 && { finalizers }),
      ...(owners.length > 0 && { ownerReferences }),
    };
  }

  /** Leaves some fields and items out, and with `nulls` clears some. The first fields of an item are often its key. */
  function partOf(value, kept: number, nulls = 0, isItem = false) {
    if (Array.isArray(value)) return some(value, kept).map((item) => partOf(item, kept, nulls, true));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).filter((_, index) => (isItem && index < 2) || chance(kept));
    return Object.fromEntries(
      entries.map(([key, item]) => [key, !isItem && chance(nulls) ? null : partOf(item, kept, nulls)]),
    );
  }

  function manifest(seed: Seed, name: string, kept = pick([1, 1, 0.95]), nulls = 0) {
    const { apiVersion, kind, metadata: _, ...content } = seed.object;
    const metadata = { ...partOf(metadataFor(name), Math.max(kept, 0.5), nulls * 2), name };
    return { apiVersion, kind, metadata, ...partOf(content, kept, nulls) };
  }

  function write(method: string, path: string, body: unknown, type?: string): Request {
    const query = new URLSearchParams({ fieldManager: pick(MANAGERS) });
    if (chance(0.06)) query.set("dryRun", "All");
    if (type === PATCH.apply && chance(0.4)) query.set("force", "true");
    return { method, path: `${path}?${query}`, body, headers: type && { "content-type": type } };
  }

  function operations(name: string) {
    const { metadata: _, ...content } = sorted(read(name) ?? { spec: {} });
    const { path, value } = pick([...places(content)]);
    const pointer = path.map((step) => `/${String(step).replaceAll("/", "~1")}`).join("");
    return pick([
      [{ op: "remove", path: "/metadata/finalizers/0" }],
      [{ op: "add", path: "/metadata/labels/tier", value: "c" }],
      [{ op: "move", from: "/metadata/labels/zone", path: "/metadata/labels/region" }],
      [
        { op: "test", path: "/metadata/labels/tier", value: "a" },
        { op: "remove", path: "/metadata/labels" },
      ],
      [{ op: "remove", path: pointer || "/spec" }],
      [{ op: "replace", path: pointer || "/spec", value: typeof value === "number" ? 3 : value }],
    ]);
  }

  function toSubresource(seed: Seed, name: string): Request {
    const { name: subresource, focus, samples, header } = pick(seed.subResources);
    const path = `${seed.path}/${name}/${subresource}`;
    const value = subresource === "scale" ? { replicas: pick([0, 1, 3, -1]) } : pick(samples);
    const { apiVersion, kind } = header ?? seed.object;
    const bare = edited({ apiVersion, kind, metadata: { name } }, [{ path: focus, value }]);
    if (header && subresource !== "scale") return write("POST", path, bare);
    const last = header ? undefined : read(name);
    return pick([
      () => ({ method: "GET", path }),
      () => write("PUT", path, last?.apiVersion === apiVersion ? edited(last, [{ path: focus, value }]) : bare),
      () => write("PATCH", path, bare, PATCH.merge),
      () => write("PATCH", path, bare, PATCH.apply),
    ])();
  }

  function deletion(name: string) {
    const { uid, resourceVersion } = read(name)?.metadata ?? {};
    return {
      ...(chance(0.4) && { propagationPolicy: pick(["Background", "Background", "Foreground", "Orphan"]) }),
      ...(chance(0.1) && { orphanDependents: chance(0.5) }),
      ...(chance(0.4) && { gracePeriodSeconds: pick([0, 0, 20, 600]) }),
      ...(chance(0.25) && { preconditions: pick([{ uid }, { resourceVersion }]) }),
      ...(chance(0.06) && { dryRun: ["All"] }),
    };
  }

  function listing(seed: Seed): Request {
    const query = new URLSearchParams();
    if (chance(0.4)) query.set("labelSelector", pick(["tier=a", "tier in (a,b),!zone", "zone!=b", "zone"]));
    if (chance(0.2)) query.set("fieldSelector", `metadata.name${pick(["=", "!="])}${pick(names)}`);
    // Other objects share a cluster-scoped collection.
    if (seed.namespace && chance(0.1)) return { method: "DELETE", path: `${seed.path}?${query}` };
    if (seed.namespace && query.size === 0) query.set("limit", pick(["1", "2"]));
    return { method: "GET", path: `${seed.path}?${query}`, headers: chance(0.3) ? { accept: TABLE } : {} };
  }

  function next(): Request {
    const name = pick(names);
    const seed = chance(0.75) ? usual.get(name) : pick(seeds);
    const path = `${seed.path}/${name}`;
    const create = () => write("POST", seed.path, manifest(seed, name));
    const apply = (kept?: number) => write("PATCH", path, manifest(seed, name, kept), PATCH.apply);
    const replace = () => {
      const last = read(name) ?? manifest(seed, name);
      const to = seeds.find(({ object }) => object.apiVersion === last.apiVersion) ?? seed;
      return write(
        "PUT",
        `${to.path}/${name}`,
        chance(0.3) ? last : { ...last, metadata: { ...last.metadata, ...metadataFor(name) } },
      );
    };
    if (!seen.has(name) && chance(0.85)) return chance(0.6) ? create() : apply();
    if (nextPage && chance(0.3)) return { method: "GET", path: nextPage };
    if (seed.subResources.length > 0 && chance(0.22)) return toSubresource(seed, name);
    return pick([
      create,
      apply,
      apply,
      () => apply(pick([0, 0.6, 0.8])),
      () => apply(pick([0, 0.6, 0.8])),
      replace,
      replace,
      () => write("PUT", path, manifest(seed, name)),
      () => write("PATCH", path, manifest(seed, name, pick([0, 0.5]), 0.1), PATCH.merge),
      () => write("PATCH", path, manifest(seed, name, pick([0.5, 0.8]), 0.1), PATCH.strategic),
      () =>
        write(
          "PATCH",
          path,
          { metadata: pick([{ finalizers: null }, { finalizers: null }, { managedFields: [{}] }]) },
          PATCH.merge,
        ),
      () => write("PATCH", path, operations(name), PATCH.json),
      () => ({ method: "DELETE", path, body: deletion(name) }),
      () => ({ method: "GET", path, headers: { accept: pick(["application/json", TABLE, TABLE, PARTIAL]) } }),
      () => listing(seed),
    ])();
  }

  function learn({ path }: Request, { body }): void {
    const { name, resourceVersion, continue: token } = body.metadata ?? {};
    if (path.includes("limit=")) nextPage = token ? `${path.split("?")[0]}?limit=1&continue=${token}` : undefined;
    if (body.kind !== seeds[0].object.kind || !resourceVersion || path.includes("dryRun")) return;
    seen.set(name, [...(seen.get(name) ?? []), body]);
  }

  return { next, learn };
}
