import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isObject } from "../../../src/kube/json.ts";
import { CONTEXT_NAME } from "../../server/cluster.ts";

/** Makes room for a kubeconfig. Only an empty file, or one that an earlier run left, is ever removed. */
export async function clearKubeconfig(file: string): Promise<void> {
  if (!existsSync(file)) return;
  const stats = statSync(file);
  if (!stats.isFile() || (stats.size > 0 && !(await isOurs(readFileSync(file, "utf8"))))) {
    throw new Error(`${file} exists, and is not a kubeconfig that \`postern api\` wrote: name another file`);
  }
  rmSync(file);
}

/** The file appears whole, and only its owner can read it. */
export function writeKubeconfig(file: string, text: string): void {
  const draft = `${file}.${crypto.randomUUID()}`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, text, { mode: 0o600, flag: "wx" });
  renameSync(draft, file);
}

/** A file that someone has changed since is theirs. */
export function removeKubeconfig(file: string, text: string): void {
  if (existsSync(file) && readFileSync(file, "utf8") === text) rmSync(file, { force: true });
}

/** `kubectl config` may have rewritten it as YAML, or added another cluster to it. */
async function isOurs(text: string): Promise<boolean> {
  const { parseYaml } = await import("../../../src/yaml/yaml.ts");
  try {
    const config = parseYaml(text);
    const entries = isObject(config) ? [config.clusters, config.users].flat() : [];
    return entries.length === 2 && entries.every((entry) => isObject(entry) && entry.name === CONTEXT_NAME);
  } catch {
    return false;
  }
}
