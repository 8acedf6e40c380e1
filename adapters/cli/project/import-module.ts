import { readFile } from "node:fs/promises";
import { createRequire, isBuiltin } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import { messageOf } from "../../../src/kube/status.ts";

type Module = { default?: unknown };

const POSTERN = /^postern($|\/)/;
const NOT_INSTALLED = /^Cannot find (module|package) 'postern['/]/;
const TYPESCRIPT = /\.[cm]?ts$/;
const IN_A_PACKAGE = /[/\\]node_modules[/\\]/;

/** Imports a user's JavaScript or TypeScript file, also from a folder in which Postern is not installed. */
export async function importModule(file: string): Promise<Module> {
  const url = pathToFileURL(file).href;
  if (process.versions.deno || process.versions.bun) return import(url);
  if (TYPESCRIPT.test(file)) return importCompiled(file, url);
  return import(url).catch((error) => {
    if (NOT_INSTALLED.test(messageOf(error))) return importCompiled(file, url);
    throw error;
  });
}

/** Joins the user's own files into one module, with the compiler that `postern bundle` uses. */
async function importCompiled(file: string, url: string): Promise<Module> {
  const { compile } = await import("./compile.ts");
  const text = await compile({
    entryPoints: [file],
    absWorkingDir: dirname(file),
    platform: "node",
    target: `node${process.versions.node}`,
    // Without this, esbuild prefers the files that packages offer to bundlers, which Node cannot load.
    conditions: [],
    define: { "import.meta": "__file", __dirname: "__file.dirname", __filename: "__file.filename" },
    banner: { js: `const require = process.getBuiltinModule("module").createRequire(${JSON.stringify(url)});` },
    footer: { js: `//# sourceURL=${url}` },
    sourcemap: "inline",
    sourceRoot: new URL(".", url).href,
    sourcesContent: false,
    plugins: [packagesInPlace, ownLocations],
  });
  process.setSourceMapsEnabled(true);
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

/** Node loads packages from where they lie. Where there is no `postern`, the command lends its own. */
const packagesInPlace: Plugin = {
  name: "packages-in-place",
  setup(bundler): void {
    const own = createRequire(import.meta.url);
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, importer, resolveDir, pluginData: isAskedHere }) => {
      if (isAskedHere || kind === "entry-point" || isBuiltin(path)) return undefined;
      const { path: found } = await bundler.resolve(path, { kind, importer, resolveDir, pluginData: true });
      const isPackage = POSTERN.test(path) || (IN_A_PACKAGE.test(found) && /\.([cm]?js|node)$/.test(found));
      if (!isPackage) return undefined;
      const file = found || own.resolve(path);
      return { path: kind === "require-call" ? file : pathToFileURL(file).href, external: true };
    });
  },
};

/** Each file keeps its own `import.meta`, to find what lies beside it. */
const ownLocations: Plugin = {
  name: "own-locations",
  setup(bundler): void {
    bundler.onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      const location = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      const source = (await readFile(path, "utf8")).replace(/^#!/, "//");
      if (!/import\.meta|__dirname|__filename/.test(source)) return undefined;
      return { contents: `const __file = ${JSON.stringify(location)};${source}`, loader: "default" };
    });
  },
};
