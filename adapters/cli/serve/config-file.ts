import type { Log } from "../../../src/config/log.ts";
import type { ClusterConfig, Config } from "../../../src/config/schema.ts";
import { equal } from "../../../src/kube/json.ts";
import type { Rollout } from "../../../src/pipeline/rollout/shapes.ts";
import { type Listing, listFiles } from "../project/listing.ts";
import { openProject, type Project } from "../project.ts";

export function rolloutOf({ modes, exemptions }: Rollout): Rollout {
  return { modes: modes ?? {}, exemptions: exemptions ?? [] };
}

/** Follows the modes and exemptions of postern.yaml, so that a rule can be lifted without a restart. */
export class ConfigFile {
  /** To watch with the resources, so that a policy and its mode change at one stroke. */
  readonly paths: readonly string[];
  readonly #project: Project;
  readonly #log: Log;
  #version: string | undefined;

  constructor(project: Project, log: Log) {
    this.paths = project.file ? [project.file] : [];
    this.#project = project;
    this.#log = log;
    this.#version = project.file && listFiles(project.file, project.cwd)[0]?.version;
  }

  /** Brings the project up to date. Rejects if the file is broken, or has modes or exemptions that must wait. */
  async refresh(listing: Listing): Promise<void> {
    const { file, cwd, config } = this.#project;
    const version = file && listing.get(file)?.[0]?.version;
    if (version === this.#version) return;
    const fresh = await openProject({ config: file }, cwd);
    // Not even in part: a plugin that was removed with its `warn` mode is still loaded, and would be enforced.
    if (equal(fixedPart(fresh.config), fixedPart(config))) this.#project.config = fresh.config;
    else {
      this.#log("warn", `${file} has changed: restart to use it`);
      // Nor may a new policy come into force without the mode that came with it.
      if (!haveSameRollout(config, fresh.config)) {
        throw new Error(`${file}: its modes or exemptions have changed along with keys that need a restart`);
      }
    }
    this.#version = version;
  }
}

/** For the clusters that both have. */
function haveSameRollout(running: Config, fresh: Config): boolean {
  const isSame = (a: Rollout, b: Rollout = a): boolean => equal(rolloutOf(a), rolloutOf(b));
  const clusters = Object.entries(running.clusters ?? {});
  return isSame(running, fresh) && clusters.every(([name, cluster]) => isSame(cluster, fresh.clusters?.[name]));
}

function fixedPart({ clusters = {}, ...shared }: Config): unknown {
  const without = ({ modes: _, exemptions: __, ...rest }: ClusterConfig): object => rest;
  return [without(shared), Object.entries(clusters).map(([name, cluster]) => [name, without(cluster)])];
}
