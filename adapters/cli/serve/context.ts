import type { Log } from "../../../src/config/log.ts";
import type { Config } from "../../../src/config/schema.ts";
import type { Io } from "../command.ts";
import type { ReaderConfig } from "../project/reader.ts";
import type { Project } from "../project.ts";
import type { Reloads } from "./reloads.ts";

export interface ServiceOptions {
  readonly project: Project;
  readonly env: Io["env"];
  readonly log: Log;
  /** These two are the configuration's, with the flags laid over them. */
  readonly server: NonNullable<Config["server"]>;
  readonly reader: ReaderConfig | undefined;
}

export interface Context extends ServiceOptions {
  readonly reloads: Reloads;
  /** Runs when the service stops or fails to start, the latest first. */
  onClose(cleanUp: () => unknown): void;
}
