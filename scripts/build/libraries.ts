import { readdirSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";

// Small libraries that most starts need. Joined in, they lose their unused parts and their many files.
// Hono stays outside, since users extend the app with their own copy of it.
const SMALL = [
  "@exodus/bytes",
  "@hono/node-server",
  "fast-json-patch",
  "ignore",
  "js-yaml",
  "lru-cache",
  "re2js",
  "valibot",
];
// As twenty packages, these would be a third of the start of `postern api`, which needs a certificate.
const CERTIFICATES = ["@peculiar/x509", "reflect-metadata"];
const JOINED = [...new Set([...SMALL, ...CERTIFICATES.flatMap(withDependencies)])];

function withDependencies(name: string): string[] {
  const manifest = JSON.parse(readFileSync(join("node_modules", name, "package.json"), "utf8"));
  const needed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  return [name, ...needed.flatMap(withDependencies)];
}

export function isExternal(id: string, importer: string | undefined): boolean {
  const isPackage = Boolean(importer) && !id.startsWith(".") && !isAbsolute(id);
  return isPackage && !JOINED.some((name) => id === name || id.startsWith(`${name}/`));
}

/** The notices that must go wherever the joined code does. */
export function licences(folders = JOINED.map((name) => join("node_modules", name))): string {
  return folders.map(licenceOf).join(`\n${"-".repeat(80)}\n\n`);
}

function licenceOf(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} has no licence file to ship with its code`);
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}
