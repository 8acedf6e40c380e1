import type { Admission, Parts, ServerSteps } from "../../src/admission.ts";
import type { ClusterReader } from "../../src/cluster/reader.ts";
import { restReader } from "../../src/cluster/rest-reader.ts";
import {
  BUNDLE_FORMAT,
  type Bundle,
  type BundledCluster,
  type Contents,
  type Profile,
} from "../../src/config/bundle.ts";
import { eventLog, jsonLog } from "../../src/config/log.ts";
import { pluginsFrom } from "../../src/config/plugins.ts";
import type { Secret } from "../../src/config/schema.ts";
import { credentialValue, secretValue, type Variables } from "../../src/config/secrets.ts";
import { type App, assemble, assembleMany } from "../../src/http/app.ts";
import type { Callers } from "../../src/http/callers.ts";
import { loadCluster, type SharedOptions } from "../../src/http/cluster-options.ts";
import { Refusal } from "../../src/http/responses.ts";
import { type Awaitable, after, isPromise } from "../../src/kube/awaitable.ts";
import { deepFreeze } from "../../src/kube/json.ts";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";
import { messageOf } from "../../src/kube/status.ts";
import { enginesWith } from "../../src/plugins/engines.ts";
import { releaseOf } from "../../src/release/release.ts";
import { rehearse } from "./rehearsal.ts";

/** For the module that `postern bundle` writes. */
export { serverSteps } from "../../src/admission.ts";
export { gatekeeper, kyverno } from "../../src/plugins/engines.ts";
export type { Bundle };

export interface Worker {
  fetch(request: Request, variables: Variables, execution?: Execution): Awaitable<Response>;
}

interface Execution {
  waitUntil(work: Promise<unknown>): void;
}

// A start that takes too long fails the deployment, so a larger bundle is left for its first request.
const MOST_REHEARSED = { profiles: 4, characters: 128 * 1024 };

const NOT_LOADED = new Refusal(503, "the configuration could not be loaded: see the Worker's log");

/** The calling API server does its own steps, and the bundle's resources have been through them. */
const WEBHOOK_ONLY: ServerSteps = {
  admit: notBundled,
  beginWrite: notBundled,
  store: async (resources) => resources.map((resource) => deepFreeze(resource)),
  tryDefinedRules: async () => {},
  inTreePlugins: () => [],
  release: async (pack, settings) => releaseOf(pack, settings),
};

function notBundled(): never {
  throw new Error("this Worker was bundled without server.admit");
}

/** The default export of a Worker that serves what `postern bundle` wrote. */
export function createWorker(bundle: Bundle): Worker {
  if (bundle?.format !== BUNDLE_FORMAT) {
    throw new Error(
      `expected a bundle of format ${BUNDLE_FORMAT}: run \`postern bundle\` from this release of Postern`,
    );
  }
  const site = new Site(bundle);
  // What fails here fails again in the first request, which reports it.
  site.rehearse().catch(() => {});
  return {
    fetch(request, variables, execution): Awaitable<Response> {
      const answer = site.fetch(request, variables);
      // Otherwise a request that its caller resets is dropped where it stands, with all that it holds.
      if (isPromise(answer)) execution?.waitUntil(answer);
      return answer;
    },
  };
}

class Site {
  readonly #contents: Contents;
  readonly #modules: readonly unknown[];
  readonly #parts: Parts;
  readonly #offersAdmit: boolean;
  readonly #log = jsonLog((line) => console.log(line));
  readonly #reported = new Set<Secret>();
  /** The latest request's: the platform may change a secret and keep the isolate. */
  #variables: Variables = {};
  /** Never a promise, as one request must not wait on work that another began. */
  #app: App | undefined;

  constructor({ contents, modules, serverSteps, engines = [] }: Bundle) {
    this.#contents = parseJson(contents) as unknown as Contents;
    this.#parts = { ...(serverSteps ?? WEBHOOK_ONLY), engines: enginesWith(engines) };
    this.#offersAdmit = serverSteps !== undefined;
    this.#modules = modules;
  }

  fetch(request: Request, variables: Variables = {}): Awaitable<Response> {
    this.#variables = variables;
    // The variables are not passed on: one named clientName would pass for a verified certificate.
    return after(this.#app ?? this.#assemble(), (app) => app?.fetch(request, {}) ?? NOT_LOADED.toResponse());
  }

  async rehearse(): Promise<void> {
    const { clusters, profiles, resources } = this.#contents;
    // An app for many clusters loads none of them, and builds its router on the first match.
    if (clusters[0]?.name !== undefined) (await this.#assemble())?.router.match("POST", "/clusters/any/validate");
    if (stringifyJson(resources).length > MOST_REHEARSED.characters) return;
    for (const profile of profiles.slice(0, MOST_REHEARSED.profiles)) {
      await rehearse(this.#parts, { ...this.#optionsOf(profile), allowedHosts: [] });
    }
  }

  async #assemble(): Promise<App | undefined> {
    const { clusters, allowAnonymous, server } = this.#contents;
    // An isolate's counts are a sliver of the whole, and its address is public.
    const options = { limits: server.limits, admit: this.#offersAdmit, metrics: false };
    const [first] = clusters as [BundledCluster];
    if (first.name === undefined) {
      const admission = await this.#load(first).catch(() => undefined);
      const callers = this.#callers(first);
      return (this.#app ??= admission && assemble(admission, { ...options, callers }).app);
    }
    const byName = new Map(clusters.map((cluster) => [cluster.name as string, cluster]));
    const tenants = Object.fromEntries(
      [...byName].map(([name, cluster]) => [name, { callers: this.#callers(cluster) }]),
    );
    const load = (name: string): Promise<Admission> => this.#load(byName.get(name) as BundledCluster);
    return (this.#app = assembleMany({ ...options, clusters: tenants, allowAnonymous }, load).app);
  }

  async #load({ name = "default", profile, reader }: BundledCluster): Promise<Admission> {
    const { profiles, server } = this.#contents;
    const own = profiles[profile] as Profile;
    const host = { read: (source: Secret): string => secretValue(source, this.#variables) };
    const made = await Promise.all(
      own.plugins.map(({ module, options }) => pluginsFrom(this.#modules[module], options, host)),
    ).catch((error) => {
      this.#log("error", "a plugin could not be made", { cluster: name, error: messageOf(error) });
      throw error;
    });
    const options = {
      ...this.#optionsOf(own),
      plugins: made.flat(),
      cluster: reader && (() => this.#reader(name, reader)),
      observe: eventLog(this.#log, server),
    };
    return loadCluster(name, options, this.#parts);
  }

  #optionsOf(profile: Profile): SharedOptions {
    const { packs, resources } = this.#contents;
    const own = profile.resources.map((index) => resources[index] as object);
    return { ...profile, schemas: packs[profile.pack], resources: own, plugins: [] };
  }

  #reader(cluster: string, { server, token, maxBytes }: NonNullable<BundledCluster["reader"]>): ClusterReader {
    const connection = { url: server as string, token: token && ((): string => secretValue(token, this.#variables)) };
    const onError = ({ message }: Error): void => this.#log("error", "a lookup failed", { cluster, error: message });
    return restReader(connection, { maxBytes, onError });
  }

  #callers({ name, callers }: BundledCluster): Callers | undefined {
    // A secret that is not set, or is too short, admits no one, and stops no other secret from working.
    const lookUp = (secret: Secret): string[] => {
      try {
        return [credentialValue(secret, this.#variables)];
      } catch (error) {
        if (!this.#reported.has(secret)) this.#log("warn", messageOf(error), { cluster: name });
        this.#reported.add(secret);
        return [];
      }
    };
    const current = (secrets: Secret[] | undefined): Callers["tokens"] => secrets && (() => secrets.flatMap(lookUp));
    return callers && { tokens: current(callers.tokens), secretPaths: current(callers.secretPaths) };
  }
}
