// Joins the sources into a few modules: loading hundreds of small ones would double the time to the first answer.
import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

const ENTRIES = {
  index: "src/index.ts",
  cluster: "src/cluster/index.ts",
  plugins: "src/plugins/index.ts",
  testing: "src/testing/index.ts",
  vitest: "src/testing/vitest.ts",
  postern: "adapters/cli/postern.ts",
};

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: Object.fromEntries(Object.entries(ENTRIES).filter(([, path]) => existsSync(path))),
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "neutral",
  target: "es2023",
  packages: "external",
});
