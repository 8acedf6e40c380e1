import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import { messageOf } from "../../../src/kube/status.ts";

type Module = { default?: unknown };

const POSTERN = /^postern($|\/)/;
const NOT_INSTALLED = /^Cannot find (module|package) 'postern['/]/;
// Outside a package of "type": "module", tsx compiles to CommonJS.
const NEEDS_ESM = /Top-level await is currently not supported/;

/** Imports a user's JavaScript or TypeScript file, also from a folder in which Postern is not installed. */
export async function importModule(file: string): Promise<Module> {
  const url = pathToFileURL(file).href;
  if (process.versions.deno || process.versions.bun) return import(url);
  try {
    if (!/\.[cm]?ts$/.test(file)) return await import(url);
    const { tsImport } = await import("tsx/esm/api");
    return await tsImport(url, import.meta.url);
  } catch (error) {
    if ([NOT_INSTALLED, NEEDS_ESM].some((fault) => fault.test(messageOf(error)))) return importWithThisCopy(file, url);
    throw error;
  }
}

const thisCopy: Plugin = {
  name: "this-copy",
  setup(bundler): void {
    const { resolve } = createRequire(import.meta.url);
    bundler.onResolve({ filter: POSTERN }, ({ path }) => ({ path: pathToFileURL(resolve(path)).href, external: true }));
  },
};

/** A command that was installed globally, or is run from a checkout, lends the plugin its own `postern`. */
async function importWithThisCopy(file: string, url: string): Promise<Module> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [file],
    bundle: true,
    format: "esm",
    platform: "node",
    target: `node${process.versions.node}`,
    define: { "import.meta.url": JSON.stringify(url) },
    // For the CommonJS packages that it imports.
    banner: { js: `const require = process.getBuiltinModule("module").createRequire(${JSON.stringify(url)});` },
    footer: { js: `//# sourceURL=${url}` },
    plugins: [thisCopy],
    logLevel: "silent",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles.map(({ text }) => text).join(""))}`);
}
