// Joins the sources into a few modules: loading hundreds of small ones would double the time to the first answer.
import { readdirSync, rmSync } from "node:fs";
import { build, type Plugin } from "esbuild";

const PACKS = readdirSync("schemas").filter((file) => /^\d/.test(file));

const ENTRIES = {
  index: "src/index.ts",
  cluster: "src/cluster/index.ts",
  plugins: "src/plugins/index.ts",
  testing: "src/testing/index.ts",
  vitest: "src/testing/vitest.ts",
  postern: "adapters/cli/postern.ts",
  node: "adapters/node/index.ts",
  deno: "adapters/deno/index.ts",
  bun: "adapters/bun/index.ts",
  worker: "adapters/worker/index.ts",
  packs: "schemas/index.ts",
  "no-packs": "schemas/none.ts",
  ...Object.fromEntries(PACKS.map((file) => [`schemas/${file.slice(0, -3)}`, `schemas/${file}`])),
};

// Whoever runs or bundles the package chooses between `packs` and `no-packs`, by the conditions in package.json.
const conditionalPacks: Plugin = {
  name: "conditional-packs",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\.\.\/schemas\/index\.ts$/ }, () => ({ path: "#packs", external: true })),
};

// Tests build into a folder of their own.
const outdir = process.argv[2] ?? "dist";
if (outdir === "dist") rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: ENTRIES,
  outdir,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "neutral",
  target: "es2023",
  packages: "external",
  plugins: [conditionalPacks],
});
