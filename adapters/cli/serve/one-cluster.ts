import type { Admission } from "../../../src/admission.ts";
import type { Connection } from "../../../src/cluster/connection.ts";
import type { ClusterReader } from "../../../src/cluster/reader.ts";
import { type AppOptions, type Assembly, assemble, type ServerOptions } from "../../../src/http/app.ts";
import type { Observer } from "../../../src/pipeline/events.ts";
import { connectReader } from "../project/reader.ts";
import { ResourceFiles } from "../project/resources.ts";
import { loadAdmission } from "../project.ts";
import { withClusterVersion } from "./cluster-version.ts";
import { ConfigFile } from "./config-file.ts";
import type { Context } from "./context.ts";
import { updateAloud } from "./lifted.ts";

export interface OneCluster extends Assembly {
  readonly admission: Admission;
  readonly connection: Connection | undefined;
}

export async function serveOneCluster(
  context: Context,
  options: AppOptions & ServerOptions,
  observe: Observer,
  onReload: () => void,
): Promise<OneCluster> {
  const { project, reader, env, log, reloads } = context;
  const paths = project.settings().resources;
  const configFile = new ConfigFile(project, log);
  const watch = reloads.watch([...paths, ...configFile.paths]);
  const files = new ResourceFiles(project.cwd);
  const configured = await project.options(undefined, files);
  const connection = reader && (await connectReader(project, reader, env));
  const loaded = await withClusterVersion(configured, connection, log);
  const cluster = connection && (await watchCluster(connection, context));
  const admission = await loadAdmission({ ...loaded, cluster, observe });

  reloads.follow("resources", watch, async ({ listing, confirm }) => {
    await configFile.refresh(listing);
    files.refresh(listing);
    const resources = files.read(paths);
    confirm(files.opened);
    await updateAloud(admission, { ...project.settings(), resources }, log);
    onReload();
  });
  return { ...assemble(admission, options), admission, connection };
}

async function watchCluster(connection: Connection, { reader: config, log, onClose }: Context): Promise<ClusterReader> {
  const { watchReader } = await import("../../../src/cluster/watch-reader.ts");
  const reader = watchReader(connection, {
    maxBytes: config?.maxBytes,
    onError: ({ message }) => log("error", "a lookup failed", { error: message }),
  });
  onClose(() => reader.close());
  return reader;
}
