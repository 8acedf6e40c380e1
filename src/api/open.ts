import { type AdmissionOptions, createAdmission } from "../admission.ts";
import { flatten } from "../pipeline/load/resources.ts";
import { ADMIN } from "./access/authenticate.ts";
import { addDefaultRoles } from "./access/default-roles.ts";
import type { Cluster } from "./cluster.ts";
import { Requests } from "./controls/requests.ts";
import { Loader } from "./definitions/loader.ts";
import { storageReader } from "./registry/reader.ts";
import { builtInObjects, seed } from "./seed.ts";
import { Allocations } from "./services/allocations.ts";
import { Races } from "./storage/races.ts";
import { Storage } from "./storage/storage.ts";
import { checkWebhookOptions, type WebhookOptions } from "./webhooks/options.ts";
import { registeredWebhooks } from "./webhooks/plugin.ts";

/** Wires a cluster's parts together, and fills it with what every cluster has and with `resources`. */
export async function openCluster(given: Omit<AdmissionOptions, "cluster"> & WebhookOptions): Promise<Cluster> {
  const { services, webhookFetch, ...options } = given;
  checkWebhookOptions(given);
  const { plugins = [] } = options;
  const reader = storageReader(() => cluster);
  // Loading them as they are first gives the errors and notices of `createAdmission`, and the CRDs' schemas.
  let skipUnusable = options.skipUnusable;
  const admission = await createAdmission({
    ...options,
    plugins: Array.isArray(plugins) ? [...plugins, registeredWebhooks(() => cluster)] : plugins,
    cluster: reader,
    skipUnusable: (error) => skipUnusable?.(error) ?? false,
  });
  const cleanUps = new Set<() => void>();
  let isClosed = false;
  const token = crypto.randomUUID();

  const cluster: Cluster = {
    storage: new Storage(),
    reader,
    admission,
    get schemas() {
      return admission.loaded().environment.schemas;
    },
    server: admission.loaded().server,
    allocations: new Allocations(),
    races: new Races(),
    requests: new Requests(),
    watches: new Set(),
    token,
    users: new Map([[token, ADMIN]]),
    signingKey: crypto.randomUUID(),
    webhooks: { services, webhookFetch },
    observe: options.observe,
    catchUp: () => loader.catchUp(),
    get isClosed() {
      return isClosed;
    },
    onClose(cleanUp) {
      if (isClosed) cleanUp();
      else cleanUps.add(cleanUp);
      return () => cleanUps.delete(cleanUp);
    },
    async close() {
      isClosed = true;
      for (const cleanUp of [...cleanUps]) cleanUp();
      cleanUps.clear();
      await admission.close();
    },
  };

  const resources = flatten(options.resources ?? []);
  const loader = new Loader(
    cluster,
    resources.filter(({ apiVersion, kind }) => !cluster.schemas.find(apiVersion, kind)),
  );
  cluster.storage.subscribe((change) => {
    cluster.allocations.follow(change);
    loader.follow(change);
  });
  addDefaultRoles(cluster.storage);
  await seed(cluster, builtInObjects(), "kube-apiserver");
  await seed(cluster, resources, "postern");
  if (resources.length > 0) loader.expire();
  await loader.catchUp();
  skipUnusable = (error) => loader.skip(error);
  return cluster;
}
