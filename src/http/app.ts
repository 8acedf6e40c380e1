import { Hono } from "hono";
import type { Admission } from "../admission.ts";
import { type Callers, hasCredentials } from "./callers.ts";
import type { ClusterOptions, SharedOptions } from "./cluster-options.ts";
import { ClusterCache, type ClusterLoader } from "./clusters.ts";
import type { Route } from "./exchange.ts";
import { type CallContext, type ConnectionInfo, Gate, type Tenant } from "./gate.ts";
import { type Limits, limitsFrom } from "./load/limits.ts";
import { Load, Room } from "./load/room.ts";
import { gauge, lookupFamilies, Metrics } from "./metrics.ts";
import { Refusal } from "./responses.ts";

export type App = Hono<{ Bindings: ConnectionInfo }>;

interface CommonOptions {
  readonly limits?: Partial<Limits>;
  /** Whether `/admit` is offered. It is, unless the cluster is one of many and has no credentials. */
  readonly admit?: boolean;
  /** Whether `/metrics` is offered. With many clusters it is not unless asked for, since it names them. */
  readonly metrics?: boolean;
}

export interface AppOptions extends CommonOptions {
  /** Anyone may call unless this is given. */
  readonly callers?: Callers;
}

export interface ManyClustersOptions extends CommonOptions {
  readonly clusters: { readonly [name: string]: ClusterOptions };
  readonly defaults?: SharedOptions;
  /** Lets anyone call for the clusters that have no `callers`. Without it, such a cluster is an error. */
  readonly allowAnonymous?: boolean;
  /** 1,000 unless given. The one called least lately makes room. */
  readonly maxLoadedClusters?: number;
}

/** What only a server that knows its own address can say. */
export interface ServerOptions {
  /** It listens on loopback, and so offers `/admit` to calls from its own host. */
  readonly admitLocally?: boolean;
}

/** An app, with what `postern serve` needs beside it. */
export interface Assembly {
  readonly app: App;
  readonly metrics: Metrics;
  /** The admissions in use. A lone one has the name "". */
  loaded(): [name: string, admission: Admission][];
}

const ROUTES: readonly Route[] = ["mutate", "validate", "admit"];

export function assemble(admission: Admission, options: AppOptions & ServerOptions = {}): Assembly {
  admission.declareWebhook();
  const { callers, admit = true, admitLocally } = options;
  const offersAdmit = admit || (admitLocally ? "locally" : false);
  const tenant: Tenant = { name: "", callers, offersAdmit, load: undefined, admission: () => admission };
  const prefixes = callers?.secretPaths ? ["", "/:secret"] : [""];
  const site: Site = {
    prefixes,
    tenantOf: () => tenant,
    loaded: () => [["", admission]],
    ready: () => admission.ready(),
  };
  return build(site, { ...options, metrics: options.metrics ?? true });
}

export function assembleMany(options: ManyClustersOptions & ServerOptions, load: ClusterLoader): Assembly {
  const { clusters, allowAnonymous, admit, admitLocally, maxLoadedClusters = 1000 } = options;
  const cache = new ClusterCache(load, maxLoadedClusters);
  const tenants = new Map<string | undefined, Tenant>();
  for (const [name, { callers }] of Object.entries(clusters)) {
    const isGuarded = hasCredentials(callers);
    if (!isGuarded && !allowAnonymous) {
      throw new Error(`the cluster "${name}" has no credentials: give it callers, or set allowAnonymous`);
    }
    const admission: Tenant["admission"] = (timeoutMs) => cache.get(name, timeoutMs);
    tenants.set(name, {
      name,
      callers: isGuarded ? callers : undefined,
      offersAdmit: (admit ?? isGuarded) || (admitLocally ? "locally" : false),
      load: new Load(),
      admission,
    });
  }

  // One cluster's outage must not take the replica away from the others, so readiness asks none of them.
  const site: Site = {
    prefixes: ["/clusters/:name", "/clusters/:name/:secret"],
    tenantOf: (c) => tenants.get(c.req.param("name")),
    loaded: () => cache.loaded(),
    ready: () => true,
  };
  const assembly = build(site, options);
  assembly.metrics.add(() => [
    gauge("postern_clusters_loaded", "Clusters in the cache.", cache.loaded().length),
    gauge("postern_clusters_failing", "Clusters whose configuration failed its latest load.", cache.failing),
  ]);
  return assembly;
}

interface Site extends Pick<Assembly, "loaded"> {
  readonly prefixes: readonly string[];
  tenantOf(c: CallContext): Tenant | undefined;
  ready(): boolean;
}

function build({ prefixes, tenantOf, loaded, ready }: Site, options: CommonOptions): Assembly {
  const metrics = new Metrics();
  const room = new Room(limitsFrom(options.limits));
  const gate = new Gate(room, metrics);
  metrics.add(() => [
    gauge("postern_in_flight_requests", "Calls being read or judged.", room.load.requests + room.uploads),
    gauge("postern_in_flight_bytes", "The size of their bodies.", room.load.bytes),
    ...lookupFamilies(
      loaded().flatMap(([name, { cluster }]) => (cluster?.stats ? [[name, cluster.stats()] as const] : [])),
    ),
  ]);

  const app: App = new Hono();
  for (const route of ROUTES) {
    for (const prefix of prefixes) app.post(`${prefix}/${route}`, (c) => gate.handle(c, route, tenantOf(c)));
  }
  app.get("/healthz", (c) => c.text("ok"));
  app.get("/readyz", (c) => (ready() ? c.text("ok") : c.text("the cluster's caches are still loading", 503)));
  if (options.metrics) app.get("/metrics", () => metrics.toResponse());

  app.notFound(({ req }) => {
    const isRoute = req.method !== "POST" && ROUTES.some((route) => req.path.endsWith(`/${route}`));
    const routes = ROUTES.map((route) => `${prefixes[0]}/${route}`).join(", ");
    return gate.refuse(
      isRoute ? new Refusal(405, "this route takes POST") : new Refusal(404, `no such route: POST to ${routes}`),
    );
  });
  app.onError((error) => {
    console.error("postern: a request met a bug:", error);
    return gate.refuse(new Refusal(500, "Postern met a bug: see its log"));
  });
  return { app, metrics, loaded };
}
