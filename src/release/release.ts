import { minorOf, type SchemaPack } from "../schema/pack.ts";
import { type CelLibraries, celLibrariesOf } from "./cel-libraries.ts";
import { type FeatureGates, type Gates, gatesOf } from "./gates.ts";

/** A version of Kubernetes, as one cluster runs it. */
export interface Release {
  readonly pack: SchemaPack;
  /** 34 for 1.34. It may be newer than any release that the gates know. */
  readonly minor: number;
  readonly gates: Gates;
  readonly celLibraries: CelLibraries;
}

export function releaseOf(pack: SchemaPack, featureGates: FeatureGates = {}): Release {
  const minor = minorOf(pack.kubernetesVersion);
  return { pack, minor, gates: gatesOf(minor, featureGates), celLibraries: celLibrariesOf(minor) };
}

/** As `releaseOf`, for gates that come from a user. Rejects those that an API server would not start with. */
export async function checkedRelease(pack: SchemaPack, featureGates: FeatureGates | undefined): Promise<Release> {
  if (featureGates !== undefined) {
    const { checkFeatureGates } = await import("./feature-gates.ts");
    checkFeatureGates(featureGates, minorOf(pack.kubernetesVersion));
  }
  return releaseOf(pack, featureGates);
}
