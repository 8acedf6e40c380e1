import { type Admission, allParts } from "../admission.ts";
import { isObject } from "../kube/json.ts";
import { checkShape } from "../options/check.ts";
import { type App, type AppOptions, assemble, assembleMany, type ManyClustersOptions } from "./app.ts";
import { type ClusterOptions, loadCluster, overDefaults } from "./cluster-options.ts";
import type { ClusterLoader } from "./clusters.ts";
import { appOptions, manyClustersOptions } from "./option-shapes.ts";

/** The Hono app for one admission, or for many clusters under `/clusters/:name`. */
export function createApp(admission: Admission, options?: AppOptions): App;
export function createApp(options: ManyClustersOptions): App;
export function createApp(subject: Admission | ManyClustersOptions, options?: AppOptions): App {
  if (!(isObject(subject) && "clusters" in subject)) {
    if (typeof (subject as Admission | undefined)?.review !== "function") {
      throw new TypeError(
        "expected an admission: pass the awaited result of createAdmission(), or spread it into a wrapper",
      );
    }
    // A misspelt `callers` would leave the app open to anyone.
    checkShape(appOptions(), options ?? {}, "createApp");
    return assemble(subject as Admission, options).app;
  }
  if (options) throw new Error("with many clusters, the options go beside `clusters`");
  const many = subject as unknown as ManyClustersOptions;
  // Clusters load on their first call, which would be late to find a slip.
  checkShape(manyClustersOptions(), many, "createApp");
  const { clusters, defaults = {} } = many;
  const load: ClusterLoader = (name) =>
    loadCluster(name, overDefaults(defaults, clusters[name] as ClusterOptions), allParts());
  return assembleMany(many, load).app;
}
