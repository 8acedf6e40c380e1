import { loadPack } from "../schemas/index.ts";
import { fixedReader, layered, withEveryNamespace } from "./cluster/fixed.ts";
import type { Authorizer, ClusterReader } from "./cluster/reader.ts";
import type { Server } from "./kinds/strategy.ts";
import { isObject } from "./kube/json.ts";
import type { KubeObject } from "./kube/objects.ts";
import type { Notice } from "./kube/resource-error.ts";
import { messageOf } from "./kube/status.ts";
import { noticeEvent, type Observer } from "./pipeline/events.ts";
import { Chain, type Rollout, type Step, stepOf } from "./pipeline/hooks/chain.ts";
import type { Pipeline, RunOptions } from "./pipeline/hooks/run.ts";
import { checkKeys, likelySlips } from "./pipeline/load/mistakes.ts";
import { flatten, isDefinition } from "./pipeline/load/resources.ts";
import { type Exemption, loadExemption, type Mode } from "./pipeline/load/rollout.ts";
import type { Environment, Plugin } from "./pipeline/plugin.ts";
import type { AdmitResult } from "./pipeline/result.ts";
import { admit } from "./pipeline/write/admit.ts";
import type { AdmitRequest } from "./pipeline/write/admit-request.ts";
import { inTreePlugins } from "./plugins/in-tree/index.ts";
import { isPolicyResource } from "./plugins/policy/kinds.ts";
import { releaseOf } from "./release/release.ts";
import { createSchemas } from "./schema/catalog.ts";
import type { SchemaPack } from "./schema/pack.ts";
import type { Schemas } from "./schema/schemas.ts";

export interface AdmissionOptions {
  /** Such as `1.34`. The newest that is shipped, unless this or `schemas` is given. */
  readonly kubernetesVersion?: string;
  /** A pack from `postern/schemas/1.34`, or one that `postern schemas` compiled. */
  readonly schemas?: SchemaPack;
  /** Plain objects: CRDs, policies, bindings, params, Namespaces and whatever else plugins look up. */
  readonly resources?: readonly object[];
  readonly plugins?: readonly Plugin[];
  /** Where lookups go when `resources` has no answer. It is closed with the admission. */
  readonly cluster?: ClusterReader;
  /** Answers a policy's `authorizer` checks, instead of the cluster. */
  readonly authorize?: Authorizer;
  /** The API server's own admission plugins, by its names for them. */
  readonly inTree?: { readonly enable?: readonly string[]; readonly disable?: readonly string[] };
  /** By the name of a policy or plugin. `enforce` unless given. */
  readonly modes?: { readonly [name: string]: Mode };
  readonly exemptions?: readonly Exemption[];
  readonly observe?: Observer;
  readonly now?: () => Date;
  /** From 0 up to, but without, 1. */
  readonly random?: () => number;
}

export const ADMISSION_OPTIONS = [
  "kubernetesVersion",
  "schemas",
  "resources",
  "plugins",
  "cluster",
  "authorize",
  "inTree",
  "modes",
  "exemptions",
  "observe",
  "now",
  "random",
] satisfies (keyof AdmissionOptions)[];

export type AdmitOptions = Pick<RunOptions, "timeoutMs" | "trace">;

export interface Admission {
  /** Gives the answer that an API server would give. Bad input is a denial, never a rejection. */
  admit(request: AdmitRequest, options?: AdmitOptions): Promise<AdmitResult>;
  /** Replaces `resources` at one stroke. If they cannot be loaded it rejects, and the last good set stays. */
  update(resources: readonly object[]): Promise<void>;
  /** Whether the cluster's caches have been filled. */
  ready(): boolean;
  close(): Promise<void>;
}

/** The API server's own part. It is passed in, so that a Worker that only answers webhooks is built without it. */
export const serverSteps = {
  admit,
  inTreePlugins,
  async store(resources: KubeObject[], schemas: Schemas, server: Server, notices: Notice[]): Promise<KubeObject[]> {
    if (resources.length === 0) return [];
    const { stored } = await import("./pipeline/load/stored-resource.ts");
    return resources.map((resource) => stored(resource, schemas, server, notices));
  },
};
export type ServerSteps = typeof serverSteps;

/** Loads schemas, policies and plugins. Rejects, naming the resource and field, if any cannot be used. */
export async function createAdmission(options: AdmissionOptions = {}): Promise<Admission> {
  if (!isObject(options as unknown)) throw new Error('expected options, such as { kubernetesVersion: "1.34" }');
  checkKeys(options, ADMISSION_OPTIONS, "option");
  if (!Array.isArray(options.plugins ?? [])) throw new Error("plugins: expected a list");
  return admissionWith(serverSteps, options);
}

export async function admissionWith(steps: ServerSteps, given: AdmissionOptions): Promise<Admission> {
  const options = { ...given, observe: given.observe && harmless(given.observe) };
  const pack = options.schemas ?? (await loadPack(options.kubernetesVersion));
  return new LoadedAdmission(steps, pack, options, await load(steps, pack, options, options.resources ?? []));
}

/** What the app and the command line see of an admission. */
export function internalsOf(admission: Admission): LoadedAdmission {
  if (admission instanceof LoadedAdmission) return admission;
  throw new TypeError("expected an admission: pass the awaited result of createAdmission()");
}

export class LoadedAdmission implements Admission {
  pipeline: Pipeline;
  readonly steps: ServerSteps;
  readonly cluster: ClusterReader | undefined;
  readonly observe: Observer | undefined;
  readonly #load: (resources: readonly object[]) => Promise<Pipeline>;
  #updating: Promise<unknown> = Promise.resolve();

  constructor(
    steps: ServerSteps,
    pack: SchemaPack,
    { resources: _, ...options }: AdmissionOptions,
    pipeline: Pipeline,
  ) {
    this.pipeline = pipeline;
    this.steps = steps;
    this.cluster = options.cluster;
    this.observe = options.observe;
    this.#load = (resources) => load(steps, pack, options, resources);
    this.cluster?.follow?.(readsOf(pipeline));
    // So that an admission can be destructured, like a hook's context.
    this.admit = this.admit.bind(this);
    this.update = this.update.bind(this);
    this.ready = this.ready.bind(this);
    this.close = this.close.bind(this);
  }

  async admit(request: AdmitRequest, { timeoutMs, trace }: AdmitOptions = {}): Promise<AdmitResult> {
    return this.steps.admit(this.pipeline, request, { timeoutMs, trace, observe: this.observe });
  }

  update(resources: readonly object[]): Promise<void> {
    // In turn, so that a slow earlier update cannot replace a later one.
    const updated = this.#updating.then(async () => {
      this.pipeline = await this.#load(resources);
      this.cluster?.follow?.(readsOf(this.pipeline));
    });
    this.#updating = updated.catch(() => undefined);
    return updated;
  }

  ready(): boolean {
    return this.cluster?.ready?.() ?? true;
  }

  async close(): Promise<void> {
    await this.cluster?.close?.();
  }
}

/** The kinds that policies and plugins look up. A webhook runs no in-tree plugin, so theirs are read on demand. */
function readsOf({ webhook }: Pipeline): string[] {
  const steps = [...webhook.mutate.steps, ...webhook.validate.steps];
  const reads = steps.flatMap(({ plugin }) => [
    ...(plugin.reads ?? []),
    ...(plugin.match?.namespaceSelector ? ["v1/Namespace"] : []),
  ]);
  return [...new Set(reads)].sort();
}

/** What only some resources need is imported when they appear, since parsing code is most of a start. */
async function load(
  steps: ServerSteps,
  pack: SchemaPack,
  options: AdmissionOptions,
  resources: readonly object[],
): Promise<Pipeline> {
  const { cluster, now = () => new Date(), random = Math.random } = options;
  const { kubernetesVersion } = pack;
  const objects = flatten(resources);
  const notices: Notice[] = [];

  const definitions = objects.filter(isDefinition);
  const schemas = createSchemas(pack, definitions);
  if (definitions.length > 0) {
    const { loadRules } = await import("./kinds/custom/rules/load.ts");
    for (const crd of definitions) loadRules(crd, schemas);
  }
  const server: Server = { ...releaseOf(pack), now, random };
  const authorize = options.authorize ?? cluster?.authorize?.bind(cluster);
  const environment: Environment = { kubernetesVersion, schemas, authorize, now, random };

  const isData = (object: KubeObject): boolean => !isDefinition(object) && !isPolicyResource(object);
  const files = fixedReader(await steps.store(objects.filter(isData), schemas, server, notices));
  const reader = cluster ? layered(files, cluster) : withEveryNamespace(files);

  const rollout: Rollout = { modes: options.modes ?? {}, exemptions: (options.exemptions ?? []).map(loadExemption) };
  const engines = objects.some(isPolicyResource) ? await import("./plugins/policy/index.ts") : undefined;
  const policies = engines?.policyPlugins(objects.filter(isPolicyResource), environment, notices) ?? [];
  const own = [
    ...policies.map((plugin) => stepOf("policy", plugin, rollout)),
    ...(options.plugins ?? []).map((plugin) => stepOf("plugin", plugin, rollout)),
  ];
  const all = [
    ...steps.inTreePlugins(options.inTree ?? {}).map((plugin) => stepOf("in-tree", plugin, rollout)),
    ...own,
  ];
  for (const step of all) if (step.plugin.setup) await setUp(step, environment);

  notices.push(...likelySlips(all, rollout, schemas));
  for (const notice of notices) options.observe?.(noticeEvent(notice));
  return { environment, server, reader, admit: chainsOf(all), webhook: chainsOf(own) };
}

function chainsOf(steps: readonly Step[]): Pipeline["admit"] {
  return { mutate: new Chain("mutate", steps), validate: new Chain("validate", steps) };
}

async function setUp({ plugin, actor }: Step, environment: Environment): Promise<void> {
  try {
    await plugin.setup?.(environment);
  } catch (cause) {
    throw new Error(`${actor.type} "${actor.name}" could not be set up: ${messageOf(cause)}`, { cause });
  }
}

/** A broken logger must not refuse a write. */
function harmless(observe: Observer): Observer {
  return (event) => {
    try {
      observe(event);
    } catch (error) {
      console.error("postern: observe() threw:", error);
    }
  };
}
