// Joins the sources into a few modules: loading hundreds of small ones would double the time to the first answer.
import { chmodSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "rolldown";
import { chunkOf } from "./build/chunks.ts";
import { isExternal, licences } from "./build/libraries.ts";
import { patternCompiler } from "./build/pattern-compiler.ts";
import { stableSpreads } from "./build/spreads.ts";

const PACKS = readdirSync("schemas").filter((file) => /^\d/.test(file));

const ENTRIES = {
  index: "src/index.ts",
  api: "src/api/index.ts",
  cluster: "src/cluster/index.ts",
  plugins: "src/plugins/index.ts",
  testing: "src/testing/index.ts",
  "testing-node": "adapters/testing/index.ts",
  vitest: "src/testing/vitest.ts",
  postern: "adapters/cli/postern.ts",
  node: "adapters/node/index.ts",
  deno: "adapters/deno/index.ts",
  bun: "adapters/bun/index.ts",
  worker: "adapters/worker/index.ts",
  packs: "schemas/index.ts",
  "no-packs": "schemas/none.ts",
  sigstore: "src/plugins/images/sigstore.ts",
  "no-sigstore": "src/plugins/images/no-sigstore.ts",
  ...Object.fromEntries(PACKS.map((file) => [`schemas/${file.slice(0, -3)}`, `schemas/${file}`])),
};

// Whoever runs or bundles the package chooses between each of these and its `no-` twin, by the conditions in package.json.
const conditionalImports: Plugin = {
  name: "conditional-imports",
  resolveId(id) {
    if (id.endsWith("../schemas/index.ts")) return { id: "#packs", external: true };
    return id === "./sigstore.ts" ? { id: "#sigstore", external: true } : undefined;
  },
};

// Tests build into a folder of their own.
const outdir = process.argv[2] ?? "dist";
if (outdir === "dist") rmSync(outdir, { recursive: true, force: true });
const options = {
  platform: "neutral",
  external: isExternal,
  resolve: {
    mainFields: ["module", "main"],
    // Its default build tries to import one of Node's modules, which a Worker's bundler may refuse.
    alias: { "lru-cache": resolve("node_modules/lru-cache/dist/esm/browser/index.min.js") },
  },
  preserveEntrySignatures: "allow-extension",
  plugins: [conditionalImports, patternCompiler, stableSpreads],
  output: {
    dir: outdir,
    chunkFileNames: "chunks/[name]-[hash].js",
    comments: { jsdoc: false },
    // One other character would make V8 keep a whole file in two bytes a character.
    minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
  },
} satisfies BuildOptions;
const codeSplitting = { includeDependenciesRecursively: false, groups: [{ name: chunkOf, debugName: "starts" }] };
await build({ ...options, input: ENTRIES, output: { ...options.output, codeSplitting } });
// Apart, since to share modules with it would cut the others' files into more.
await build({ ...options, input: "adapters/cli/check/reader-thread.ts" });
chmodSync(`${outdir}/postern.js`, 0o755);
writeFileSync(`${outdir}/THIRD-PARTY-LICENSES.txt`, licences());
// For the Dockerfile, as npm leaves a lockfile out of a package.
copyFileSync("package-lock.json", `${outdir}/lock.json`);
