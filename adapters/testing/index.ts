export { startCluster, type TestCluster } from "./cluster.ts";
export { loadProject, type ProjectOptions, readResources } from "./files.ts";
