import { type Admission, type AdmissionOptions, serverSteps } from "../../../src/admission.ts";
import type { Connection } from "../../../src/cluster/connection.ts";
import type { ClusterReader } from "../../../src/cluster/reader.ts";
import { restReader } from "../../../src/cluster/rest-reader.ts";
import type { Log } from "../../../src/config/log.ts";
import { profileKey } from "../../../src/config/settings.ts";
import { type AppOptions, type Assembly, assembleMany } from "../../../src/http/app.ts";
import type { Callers } from "../../../src/http/callers.ts";
import { loadCluster } from "../../../src/http/cluster-options.ts";
import { messageOf } from "../../../src/kube/status.ts";
import type { Observer } from "../../../src/pipeline/events.ts";
import { connectReader, type ReaderConfig } from "../project/reader.ts";
import { ResourceFiles } from "../project/resources.ts";
import { loadAdmission } from "../project.ts";
import { withClusterVersion } from "./cluster-version.ts";
import type { Context } from "./context.ts";
import { updateAloud } from "./lifted.ts";
import type { Change } from "./reloads.ts";

/** Clusters with equal settings, and the last options of theirs that loaded. */
interface Profile {
  readonly names: string[];
  options: AdmissionOptions;
  /** It judges nothing, and takes each change first. */
  trial?: Admission;
}

/** Each distinct configuration is tried at the start and at each reload. A cluster itself loads when it first calls. */
export async function serveManyClusters(
  context: Context,
  options: AppOptions,
  observe: Observer,
  callers: ReadonlyMap<string | undefined, Callers>,
): Promise<Assembly> {
  const { project, log, reloads, onClose } = context;
  const { clusters = {}, allowAnonymous } = project.config;
  const names = Object.keys(clusters);
  const profileOf = groupByProfile(context, names);
  const profiles = [...new Set(profileOf.values())];

  const load = async (name: string): Promise<Admission> => {
    const profile = profileOf.get(name) as Profile;
    const { reader } = project.settings(name);
    const began = profile.options;
    const connecting = reader && connectReader(project, reader, context.env);
    const cluster = connecting && (async (): Promise<ClusterReader> => read(await connecting, name, reader, log));
    // A failure to connect is reported when the cluster loads.
    const connection = await connecting?.catch(() => undefined);
    const versioned = await withClusterVersion(began, connection, (level, text, fields) =>
      log(level, text, { cluster: name, ...fields }),
    );
    const admission = await loadCluster(name, { ...versioned, observe, cluster }, serverSteps);
    if (profile.options !== began) await admission.update(profile.options.resources ?? []);
    return admission;
  };
  const tenants = Object.fromEntries(names.map((name) => [name, { callers: callers.get(name) }]));
  const assembly = assembleMany({ ...options, clusters: tenants, allowAnonymous }, load);
  onClose(() => Promise.all(assembly.loaded().map(([, admission]) => admission.close())));

  const files = new ResourceFiles(project.cwd);
  // A broken file holds back only the clusters that use it.
  const reload = async (change?: Change): Promise<void> => {
    if (change) files.refresh(change.listing);
    const faults: string[] = [];
    const blame = ({ names }: Profile, error: unknown): undefined =>
      void faults.push(`${names.length > 1 ? `${names.length} clusters` : `cluster ${names[0]}`}: ${messageOf(error)}`);
    const candidates = new Map<Profile, AdmissionOptions | undefined>();
    for (const profile of profiles) {
      candidates.set(profile, await project.options(profile.names[0], files).catch((error) => blame(profile, error)));
    }
    change?.confirm(files.opened);
    for (const [profile, candidate] of candidates) {
      if (candidate) await adopt(profile, candidate).catch((error) => blame(profile, error));
    }
    if (faults.length > 0) throw new Error(faults.join("\n"));
  };

  const adopt = async (profile: Profile, candidate: AdmissionOptions): Promise<void> => {
    const cluster = profile.names.length === 1 ? profile.names[0] : undefined;
    const { resources = [] } = candidate;
    if (!profile.trial) {
      const observeOwn: Observer = (event) => observe(Object.assign(event, { cluster }));
      // It has no reader, but the clusters that it stands for may.
      const trial = await loadAdmission({ ...candidate, observe: observeOwn });
      if (profile.names.some((name) => !project.settings(name).reader)) trial.declareWebhook();
      profile.trial = trial;
    } else if (areSame(resources, profile.options.resources ?? [])) return;
    else await updateAloud(profile.trial, resources, (level, text, fields) => log(level, text, { cluster, ...fields }));
    profile.options = candidate;
    for (const [name, admission] of assembly.loaded()) {
      if (profileOf.get(name) !== profile) continue;
      await admission.update(resources);
      // Loading needs no I/O, so a thousand updates in a row would keep every call waiting.
      await new Promise((resolve) => setTimeout(resolve));
    }
  };

  const watch = reloads.watch(names.flatMap((name) => project.settings(name).resources));
  await reload();
  reloads.follow("resources", watch, reload);
  return assembly;
}

function areSame(a: readonly object[], b: readonly object[]): boolean {
  return a.length === b.length && a.every((object, index) => object === b[index]);
}

function groupByProfile({ project }: Context, names: readonly string[]): Map<string, Profile> {
  const byKey = new Map<string, Profile>();
  return new Map(
    names.map((name) => {
      const key = profileKey(project.settings(name));
      const profile = byKey.get(key) ?? { names: [], options: {} };
      byKey.set(key, profile);
      profile.names.push(name);
      return [name, profile];
    }),
  );
}

/** On demand, as standing watches on every cluster would have no bound. */
function read(connection: Connection, cluster: string, reader: ReaderConfig, log: Log): ClusterReader {
  const onError = ({ message }: Error): void => log("error", "a lookup failed", { cluster, error: message });
  return restReader(connection, { shareCalls: true, maxBytes: reader.maxBytes, onError });
}
