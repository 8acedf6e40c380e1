import { type Admission, type AdmissionOptions, allParts } from "../../../src/admission.ts";
import type { Connection } from "../../../src/cluster/connection.ts";
import type { ClusterReader } from "../../../src/cluster/reader.ts";
import { restReader } from "../../../src/cluster/rest-reader.ts";
import type { Log } from "../../../src/config/log.ts";
import { type AppOptions, type Assembly, assembleMany, type ServerOptions } from "../../../src/http/app.ts";
import type { Callers } from "../../../src/http/callers.ts";
import { loadCluster } from "../../../src/http/cluster-options.ts";
import { messageOf } from "../../../src/kube/status.ts";
import type { Observer } from "../../../src/pipeline/events.ts";
import { connectReader, type ReaderConfig } from "../project/reader.ts";
import { ResourceFiles } from "../project/resources.ts";
import { loadAdmission } from "../project.ts";
import { withClusterVersion } from "./cluster-version.ts";
import { ConfigFile, rolloutOf } from "./config-file.ts";
import type { Context } from "./context.ts";
import { updateAloud } from "./lifted.ts";
import { areAlike, groupByProfile, type Profile, splitProfiles } from "./profiles.ts";
import type { Change } from "./reloads.ts";

/** Each distinct configuration is tried at the start and at each reload. A cluster itself loads when it first calls. */
export async function serveManyClusters(
  context: Context,
  options: AppOptions & ServerOptions,
  observe: Observer,
  callers: ReadonlyMap<string | undefined, Callers>,
): Promise<Assembly> {
  const { project, log, reloads, onClose } = context;
  const { clusters = {}, allowAnonymous } = project.config;
  const names = Object.keys(clusters);
  const profileOf = groupByProfile(project, names);
  const configFile = new ConfigFile(project, log);

  const load = async (name: string): Promise<Admission> => {
    const { reader } = project.settings(name);
    const { options: began } = profileOf.get(name) as Profile;
    const connecting = reader && connectReader(project, reader, context.env);
    const cluster = connecting && (async (): Promise<ClusterReader> => read(await connecting, name, reader, log));
    // A failure to connect is reported when the cluster loads.
    const connection = await connecting?.catch(() => undefined);
    const versioned = await withClusterVersion(began, connection, (level, text, fields) =>
      log(level, text, { cluster: name, ...fields }),
    );
    const admission = await loadCluster(name, { ...versioned, observe, cluster }, allParts());
    const { options: latest } = profileOf.get(name) as Profile;
    if (latest !== began) await admission.update(latest.resources ?? [], rolloutOf(latest));
    return admission;
  };
  const tenants = Object.fromEntries(names.map((name) => [name, { callers: callers.get(name) }]));
  const assembly = assembleMany({ ...options, clusters: tenants, allowAnonymous }, load);
  onClose(() => Promise.all(assembly.loaded().map(([, admission]) => admission.close())));

  const files = new ResourceFiles(project.cwd);
  // A broken file holds back only the clusters that use it.
  const reload = async (change?: Change): Promise<void> => {
    if (change) {
      await configFile.refresh(change.listing);
      files.refresh(change.listing);
      splitProfiles(project, profileOf);
    }
    const faults: string[] = [];
    const blame = ({ names }: Profile, error: unknown): undefined =>
      void faults.push(`${names.length > 1 ? `${names.length} clusters` : `cluster ${names[0]}`}: ${messageOf(error)}`);
    const candidates = new Map<Profile, AdmissionOptions | undefined>();
    for (const profile of new Set(profileOf.values())) {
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
    if (!profile.trial) {
      const observeOwn: Observer = (event) => observe(Object.assign(event, { cluster }));
      // It has no reader, but the clusters that it stands for may.
      const trial = await loadAdmission({ ...candidate, observe: observeOwn });
      if (profile.names.some((name) => !project.settings(name).reader)) trial.declareWebhook();
      profile.trial = trial;
    } else if (areAlike(candidate, profile.options)) return;
    else await updateAloud(profile.trial, candidate, (level, text, fields) => log(level, text, { cluster, ...fields }));
    profile.options = candidate;
    for (const [name, admission] of assembly.loaded()) {
      if (profileOf.get(name) !== profile) continue;
      await admission.update(candidate.resources ?? [], rolloutOf(candidate));
      // Loading needs no I/O, so a thousand updates in a row would keep every call waiting.
      await new Promise((resolve) => setTimeout(resolve));
    }
  };

  const watch = reloads.watch([...names.flatMap((name) => project.settings(name).resources), ...configFile.paths]);
  await reload();
  reloads.follow("resources", watch, reload);
  return assembly;
}

/** On demand, as standing watches on every cluster would have no bound. */
function read(connection: Connection, cluster: string, reader: ReaderConfig, log: Log): ClusterReader {
  const onError = ({ message }: Error): void => log("error", "a lookup failed", { cluster, error: message });
  return restReader(connection, { shareCalls: true, maxBytes: reader.maxBytes, onError });
}
