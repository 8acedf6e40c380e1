// Joins the sources into a few modules: loading hundreds of small ones would double the time to the first answer.
import { chmodSync, readdirSync, rmSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { build, type Plugin } from "rolldown";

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

// Each becomes one file with all that it imports, less what an earlier one took. Left alone, the bundler cuts dozens.
const CHUNKS = { core: "src/admission.ts", app: "src/http/app.ts" };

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
await build({
  input: ENTRIES,
  platform: "neutral",
  external: (id, importer) => Boolean(importer) && !id.startsWith(".") && !isAbsolute(id),
  plugins: [conditionalImports],
  output: {
    dir: outdir,
    chunkFileNames: "chunks/[name]-[hash].js",
    comments: { jsdoc: false },
    codeSplitting: {
      groups: Object.entries(CHUNKS).map(([name, file]) => ({ name, test: (id) => id === resolve(file) })),
    },
  },
});
chmodSync(`${outdir}/postern.js`, 0o755);
