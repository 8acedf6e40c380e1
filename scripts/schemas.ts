// Writes every pack in schemas/ anew. It needs the programs that .ci/install fetches.
import { writeFileSync } from "node:fs";
import { KUBERNETES_RELEASES, type Minor } from "../test/support/programs.ts";
import { shippedPack } from "./shipped-pack.ts";

for (const version of Object.keys(KUBERNETES_RELEASES) as Minor[]) {
  writeFileSync(new URL(`../schemas/${version}.ts`, import.meta.url), await shippedPack(version));
  console.log(`Wrote schemas/${version}.ts`);
}
