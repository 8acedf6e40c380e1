import { minorOf, type SchemaPack } from "../schema/pack.ts";
import { type CelLibraries, celLibrariesOf } from "./cel-libraries.ts";
import { defaultGates, type Gates } from "./gates.ts";

/** A version of Kubernetes, as one cluster runs it. */
export interface Release {
  readonly pack: SchemaPack;
  /** 34 for 1.34. It may be newer than any release that the gates know. */
  readonly minor: number;
  readonly gates: Gates;
  readonly celLibraries: CelLibraries;
}

export function releaseOf(pack: SchemaPack): Release {
  const minor = minorOf(pack.kubernetesVersion);
  return { pack, minor, gates: defaultGates(minor), celLibraries: celLibrariesOf(minor) };
}
