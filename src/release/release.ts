import { minorOf, type SchemaPack } from "../schema/pack.ts";
import type { KindSchema } from "../schema/schemas.ts";
import { type CelLibraries, celLibrariesOf } from "./cel-libraries.ts";
import { type FeatureGates, type Gates, gatesOf } from "./gates.ts";
import { type RuntimeConfig, servedBy } from "./served.ts";

/** How a cluster's API server differs from its release's defaults. */
export interface ServerSettings {
  /** As the API server's `--feature-gates`: `{ ImageVolume: true }`. */
  readonly featureGates?: FeatureGates;
  /** As the API server's `--runtime-config`: `{ "resource.k8s.io/v1beta2": true }`. */
  readonly runtimeConfig?: RuntimeConfig;
}

/** A version of Kubernetes, as one cluster runs it. */
export interface Release {
  readonly pack: SchemaPack;
  /** 34 for 1.34. It may be newer than any release that the gates know. */
  readonly minor: number;
  readonly gates: Gates;
  readonly celLibraries: CelLibraries;
  /** Whether the API of a kind is turned on. A pack knows those that are off too. */
  readonly serves: (kind: KindSchema) => boolean;
}

export function releaseOf(pack: SchemaPack, { featureGates = {}, runtimeConfig }: ServerSettings = {}): Release {
  const minor = minorOf(pack.kubernetesVersion);
  return {
    pack,
    minor,
    gates: gatesOf(minor, featureGates),
    celLibraries: celLibrariesOf(minor),
    serves: servedBy(pack, runtimeConfig),
  };
}

/** As `releaseOf`, for gates that come from a user. Rejects those that an API server would not start with. */
export async function checkedRelease(pack: SchemaPack, settings: ServerSettings): Promise<Release> {
  if (settings.featureGates !== undefined) {
    const { checkFeatureGates } = await import("./feature-gates.ts");
    checkFeatureGates(settings.featureGates, minorOf(pack.kubernetesVersion));
  }
  return releaseOf(pack, settings);
}
