import { minorOf, type SchemaPack } from "../src/schema/pack.ts";

const NEWEST = "1.34";
const PACKS: Readonly<Record<string, () => Promise<{ default: SchemaPack }>>> = {
  "1.31": () => import("./1.31.ts"),
  "1.32": () => import("./1.32.ts"),
  "1.33": () => import("./1.33.ts"),
  "1.34": () => import("./1.34.ts"),
};

/** The shipped pack for a version such as `1.34` or `v1.34.3`. No other is loaded. */
export async function loadPack(version: string = NEWEST): Promise<SchemaPack> {
  const load = PACKS[`1.${minorOf(version)}`];
  if (load) return (await load()).default;
  throw new Error(
    `Postern ships schemas for Kubernetes ${Object.keys(PACKS).join(", ")}, and not for ${version}: ` +
      "compile a pack from your cluster with `postern schemas`, and pass it as `schemas`",
  );
}
