import type { ClusterReader } from "../cluster/reader.ts";
import type { Server } from "../kinds/strategy.ts";
import type { Phase } from "./events.ts";
import type { Chain } from "./hooks/chain.ts";
import type { PluginEnvironment } from "./plugin.ts";

/** All that is loaded. An update replaces it whole, so a request never sees half of one. */
export interface Pipeline {
  readonly environment: PluginEnvironment;
  readonly server: Server;
  /** Reads the loaded resources, and then the cluster if there is one. */
  readonly reader: ClusterReader;
  /** There is no cluster, so a Namespace that is not listed is taken to exist, with only its name label. */
  readonly assumesNamespaces: boolean;
  /** With the in-tree plugins. */
  readonly admit: Readonly<Record<Phase, Chain>>;
  /** Without them: the API server that calls a webhook has run its own. */
  readonly webhook: Readonly<Record<Phase, Chain>>;
}
