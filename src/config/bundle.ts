import type { ServerSteps } from "../admission.ts";
import type { Engine } from "../pipeline/engine.ts";
import type { SchemaPack } from "../schema/pack.ts";
import type { ClusterConfig, Config } from "./schema.ts";
import type { PlainOptions } from "./settings.ts";

export const BUNDLE_FORMAT = 1;

/** The default export of a module that `postern bundle` wrote. */
export interface Bundle {
  readonly format: number;
  /** `Contents` as JSON, which is quicker to parse than the same in JavaScript. */
  readonly contents: string;
  /** What each plugin's module exports. */
  readonly modules: readonly unknown[];
  /** Only where `/admit` is offered: the rules of the built-in kinds are a quarter of a Worker. */
  readonly serverSteps?: ServerSteps;
  /** Those that its resources need, beyond Kubernetes' own. */
  readonly engines?: readonly Engine[];
}

/** Whatever clusters share is held once, and referred to by its index. */
export interface Contents {
  readonly packs: readonly SchemaPack[];
  /** As a cluster would hold them: decoded and defaulted. */
  readonly resources: readonly object[];
  readonly profiles: readonly Profile[];
  /** Without `clusters` in postern.yaml there is one, with no name. */
  readonly clusters: readonly BundledCluster[];
  readonly allowAnonymous: boolean | undefined;
  readonly server: Pick<NonNullable<Config["server"]>, "limits" | "logAllowed">;
}

export interface Profile extends PlainOptions {
  readonly pack: number;
  readonly resources: readonly number[];
  readonly plugins: readonly { readonly module: number; readonly options: object | undefined }[];
}

export interface BundledCluster extends Pick<ClusterConfig, "callers" | "reader"> {
  readonly name: string | undefined;
  readonly profile: number;
}
