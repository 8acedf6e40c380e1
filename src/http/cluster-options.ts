import { type Admission, type AdmissionOptions, admissionWith, type Parts } from "../admission.ts";
import type { ClusterReader } from "../cluster/reader.ts";
import type { Awaitable } from "../kube/awaitable.ts";
import { messageOf } from "../kube/status.ts";
import type { Observer } from "../pipeline/events.ts";
import type { Callers } from "./callers.ts";

/** What every cluster shares. A reader is never shared: it would show one cluster's objects to another. */
export type SharedOptions = Omit<AdmissionOptions, "cluster" | "authorize">;

export interface ClusterOptions extends Omit<AdmissionOptions, "cluster"> {
  readonly callers?: Callers;
  /** Makes the cluster's reader when the cluster loads. It is closed when the cluster leaves the cache. */
  readonly cluster?: () => Awaitable<ClusterReader>;
}

/** A cluster's resources, plugins and modes replace the shared ones of the same name, and add to the rest. */
export function overDefaults<Own extends SharedOptions>(defaults: SharedOptions, own: Own): Own {
  const ownPlugins = own.plugins ?? [];
  const sharedPlugins = defaults.plugins ?? [];
  const isShared = new Set(sharedPlugins.map(({ name }) => name));
  const choosesVersion = own.schemas !== undefined || own.kubernetesVersion !== undefined;
  const { schemas, kubernetesVersion } = choosesVersion ? own : defaults;
  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  return {
    ...defaults,
    ...(Object.fromEntries(given) as Own),
    schemas,
    kubernetesVersion,
    resources: [...(defaults.resources ?? []), ...(own.resources ?? [])],
    plugins: [
      ...sharedPlugins.map((shared) => ownPlugins.find(({ name }) => name === shared.name) ?? shared),
      ...ownPlugins.filter(({ name }) => !isShared.has(name)),
    ],
    modes: { ...defaults.modes, ...own.modes },
    exemptions: [...(defaults.exemptions ?? []), ...(own.exemptions ?? [])],
  };
}

export async function loadCluster(name: string, options: ClusterOptions, steps: Parts): Promise<Admission> {
  const observe: Observer | undefined =
    options.observe && ((event) => options.observe?.(Object.assign(event, { cluster: name })));
  let cluster: ClusterReader | undefined;
  try {
    cluster = await options.cluster?.();
    const admission = await admissionWith(steps, { ...options, cluster, observe });
    admission.declareWebhook();
    return admission;
  } catch (error) {
    const message = `the cluster "${name}" could not be loaded: ${messageOf(error)}`;
    if (observe) observe({ type: "notice", message });
    else console.error(`postern: ${message}`);
    await cluster?.close?.();
    throw error;
  }
}
