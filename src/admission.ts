import { loadPack } from "../schemas/index.ts";
import type { ClusterReader } from "./cluster/reader.ts";
import { checkShape } from "./options/check.ts";
import { fields } from "./options/shapes.ts";
import { noticeEvent, type Observer, type Phase } from "./pipeline/events.ts";
import type { RunOptions, Subjects } from "./pipeline/hooks/run.ts";
import { tryDefinedRules } from "./pipeline/load/definitions.ts";
import { type Fixtures, Loader } from "./pipeline/load/loader.ts";
import { type AdmissionOptions, admissionKeys, checkPlugin } from "./pipeline/load/options.ts";
import { store } from "./pipeline/load/stored-resource.ts";
import type { Pipeline } from "./pipeline/pipeline.ts";
import type { AdmitResult, Denied } from "./pipeline/result.ts";
import { review } from "./pipeline/review.ts";
import { type Rollout, rolloutKeys } from "./pipeline/rollout/shapes.ts";
import type { AdmitOptions } from "./pipeline/write/admit.ts";
import { admit } from "./pipeline/write/admit.ts";
import type { AdmitRequest } from "./pipeline/write/admit-request.ts";
import { beginWrite, type PendingWrite, type WriteOptions } from "./pipeline/write/pending-write.ts";
import { ENGINES } from "./plugins/engines.ts";
import { inTreePlugins } from "./plugins/in-tree/index.ts";
import { checkedRelease } from "./release/release.ts";
import { readPack } from "./schema/read-pack.ts";

export type { AdmissionOptions };

/** A plain object of functions, so it can be destructured, or spread into a wrapper. */
export interface Admission {
  /** Gives the answer that an API server would give. Bad input is a denial, never a rejection. */
  admit(request: AdmitRequest, options?: AdmitOptions): Promise<AdmitResult>;
  /** The same write one step at a time, for a caller that stores objects. */
  begin(request: AdmitRequest, options?: WriteOptions): Promise<PendingWrite | Denied>;
  /** One phase of policies and plugins, for an API server that does the other steps itself. */
  review(phase: Phase, subjects: Subjects, options?: RunOptions): Promise<AdmitResult>;
  /**
   * Replaces `resources` at one stroke, and the modes and exemptions too if `rollout` is given. If they cannot be loaded
   * it rejects, and the last good set stays.
   */
  update(resources: readonly object[], rollout?: Rollout): Promise<void>;
  /**
   * Says that an API server will call. From then on, a rule that needs a Namespace where none can be known is an error:
   * here, and in each update.
   */
  declareWebhook(): void;
  /** What is loaded now. */
  loaded(): Pipeline;
  /** Whether the cluster's caches have been filled. */
  ready(): boolean;
  close(): Promise<void>;
  readonly cluster: ClusterReader | undefined;
}

/** The API server's own part. It is passed in, so that a Worker that only answers webhooks is built without it. */
export interface ServerSteps extends Pick<Fixtures, "store" | "tryDefinedRules"> {
  readonly admit: typeof admit;
  readonly beginWrite: typeof beginWrite;
  readonly inTreePlugins: typeof inTreePlugins;
  readonly release: typeof checkedRelease;
}

/** A Worker is also built without the engines that its policies do not need. */
export type Parts = ServerSteps & Pick<Fixtures, "engines">;

export const serverSteps: ServerSteps = {
  admit,
  beginWrite,
  inTreePlugins,
  release: checkedRelease,
  store,
  tryDefinedRules,
};

export function allParts(): Parts {
  return { ...serverSteps, engines: ENGINES };
}

/** Loads schemas, policies and plugins. Rejects, naming the resource and field, if any cannot be used. */
export async function createAdmission(options: AdmissionOptions = {}): Promise<Admission> {
  checkShape(fields(admissionKeys()), options, "createAdmission");
  return admissionWith(allParts(), options);
}

export async function admissionWith(steps: Parts, options: AdmissionOptions): Promise<Admission> {
  const { cluster, plugins = [], skipUnusable, now = () => new Date(), random = Math.random } = options;
  for (const plugin of plugins) checkPlugin(plugin);
  const observe = options.observe && harmless(options.observe);
  const pack = options.schemas ? readPack(options.schemas) : await loadPack(options.kubernetesVersion);
  const release = await steps.release(pack, options);
  const loader = new Loader({
    server: { ...release, now, random },
    engines: steps.engines,
    inTree: steps.inTreePlugins(options.inTree ?? {}, release.gates),
    plugins,
    cluster,
    authorize: options.authorize ?? cluster?.authorize?.bind(cluster),
    allowedHosts: options.allowedHosts ?? [],
    standIns: options.standIns,
    store: steps.store,
    tryDefinedRules: steps.tryDefinedRules,
    skipUnusable,
    notify: (notice) => observe?.(noticeEvent(notice)),
  });
  await loader.update(options.resources ?? [], options);

  const observed = <Given extends RunOptions>(given: Given | undefined): Given =>
    ({ ...given, observe: both(given?.observe, observe) }) as Given;
  return {
    admit: (request, given) => steps.admit(loader.pipeline, request, observed(given)),
    begin: (request, given) => steps.beginWrite(loader.pipeline, request, observed(given)),
    review: (phase, subjects, given) => review(loader.pipeline, phase, subjects, observed(given)),
    async update(resources, rollout) {
      if (rollout) checkShape(fields(rolloutKeys()), rollout, "update");
      return loader.update(resources, rollout);
    },
    declareWebhook: () => loader.declareWebhook(),
    loaded: () => loader.pipeline,
    ready: () => cluster?.ready?.() ?? true,
    close: async () => cluster?.close?.(),
    cluster,
  };
}

function both(first: Observer | undefined, second: Observer | undefined): Observer | undefined {
  if (!first || !second) return first ?? second;
  return (event) => {
    first(event);
    second(event);
  };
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
