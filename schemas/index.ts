import { minorOf, type SchemaPack } from "../src/schema/pack.ts";
import { PACKS } from "./shipped.ts";

const VERSIONS = Object.keys(PACKS);
const OLDEST = VERSIONS[0] as string;
const NEWEST = VERSIONS.at(-1) as string;

/** The shipped pack for a version such as `1.34` or `v1.34.3`. No other is loaded. */
export async function loadPack(version: string = NEWEST): Promise<SchemaPack> {
  const load = PACKS[`1.${minorOf(version)}`];
  if (load) return (await load()).default;
  throw new Error(
    `Postern ships schemas for Kubernetes ${OLDEST} to ${NEWEST}, and not for ${version}: ` +
      "compile a pack from your cluster with `postern schemas`, and pass it as `schemas`",
  );
}

/** The shipped version that is closest to a cluster's. */
export function nearestVersion(version: string): string {
  return `1.${Math.min(Math.max(minorOf(version), minorOf(OLDEST)), minorOf(NEWEST))}`;
}
