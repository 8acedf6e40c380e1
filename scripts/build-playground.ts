// Builds the playground's static site. It is apart from build.ts, as the image and most tests have no use for it.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, type Plugin } from "rolldown";
import { SECURITY_POLICY } from "../adapters/cli/playground/security-policy.ts";
import { licences } from "./build/libraries.ts";

const outdir = join(process.argv[2] ?? "dist", "playground");
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

// Sigstore's library needs Node.
const withoutSigstore: Plugin = {
  name: "without-sigstore",
  resolveId: { filter: { id: /^\.\/sigstore\.ts$/ }, handler: () => resolve("src/plugins/images/no-sigstore.ts") },
};

/** Each script is one file, so that a worker that has started needs nothing more. Resolves to the modules in it. */
async function bundle(input: string, name: string, format: "esm" | "iife", define = {}): Promise<string[]> {
  const { output } = await build({
    input,
    platform: "browser",
    plugins: [withoutSigstore],
    transform: { define },
    onLog(level, log, report) {
      report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log);
    },
    output: { file: join(outdir, name), format, minify: true, codeSplitting: false, comments: false },
  });
  return output[0].moduleIds;
}

function packageFoldersOf(modules: readonly string[]): Set<string> {
  return new Set(modules.flatMap((id) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []).sort());
}

rmSync(outdir, { recursive: true, force: true });
cpSync("playground/static", outdir, { recursive: true });
writeFileSync(join(outdir, "index.html"), read(outdir, "index.html").replace("%SECURITY_POLICY%", SECURITY_POLICY));
const modules = await Promise.all([
  bundle("playground/page/main.ts", "page.js", "esm"),
  bundle("playground/judge/worker.ts", "worker.js", "iife"),
]);
writeFileSync(join(outdir, "licences.txt"), licences([".", ...packageFoldersOf(modules.flat())]));

const names = readdirSync(outdir).sort();
const version = names.reduce((hash, name) => hash.update(read(outdir, name)), createHash("sha256")).digest("hex");
const files = names.map((name) => (name === "index.html" ? "./" : name));
await bundle("playground/offline.ts", "offline.js", "iife", { SITE: JSON.stringify({ version, files }) });
