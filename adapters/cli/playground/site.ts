import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";

/** The files of the built site, by name. */
export type Site = ReadonlyMap<string, string>;

export function readSite(): Site {
  const folder = join(dirname(createRequire(import.meta.url).resolve("postern/package.json")), "dist/playground");
  if (!existsSync(folder)) throw new Error("this build of Postern has no playground: use the npm package");
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

export function writeSite(site: Site, path: string, cwd: string): void {
  const folder = resolve(cwd, path);
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).length > 0) throw new Error(`${path} is not empty: name a new folder, or empty this one`);
  for (const [name, text] of site) writeFileSync(join(folder, name), text);
}
