import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Catalog } from "../../../src/judge/check/world/catalog.ts";
import { isObject, type JsonObject } from "../../../src/kube/json.ts";
import { parseJson } from "../../../src/kube/json-text.ts";
import { messageOf } from "../../../src/kube/status.ts";
import type { Io } from "../command.ts";
import { readText } from "../project/resources.ts";

const FRESH_MS = 24 * 3600 * 1000;
const MOST_CACHED_BYTES = 128 * 1024 * 1024;
const MOST_SCHEMA_BYTES = 16 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
// In the cache, a schema that the catalogue does not have.
const ABSENT = "";

/** A folder or a URL. */
export function openCatalog(place: string, { cwd, env }: Io): Catalog {
  if (/^https?:\/\//.test(place)) {
    const cache = join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "postern", "catalog");
    return (path) => download(`${place.replace(/\/$/, "")}/${path}`, cache);
  }
  if (!existsSync(resolve(cwd, place))) throw new Error(`--catalog ${place}: there is no such folder`);
  return async (path) => {
    const file = join(place, path);
    return existsSync(resolve(cwd, file)) ? schemaIn(readText(file, cwd), file) : undefined;
  };
}

async function download(url: string, cache: string): Promise<JsonObject | undefined> {
  const file = join(cache, createHash("sha256").update(url).digest("hex"));
  const shown = url.replace(/\/\/[^/]*@/, "//");
  const read = (text: string): JsonObject | undefined => (text === ABSENT ? undefined : schemaIn(text, shown));
  const cachedAt = existsSync(file) ? statSync(file).mtimeMs : undefined;
  if (cachedAt && Date.now() - cachedAt < FRESH_MS) return read(readFileSync(file, "utf8"));
  let text: string;
  try {
    text = await fetchText(url);
  } catch (cause) {
    // An outage of the catalogue should not stop a check that has passed before.
    if (cachedAt) return read(readFileSync(file, "utf8"));
    throw new Error(`${shown}: ${messageOf((cause as Error).cause ?? cause).replaceAll(url, shown)}`, { cause });
  }
  const schema = read(text);
  keep(file, text, cache);
  return schema;
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) {
    await response.body?.cancel();
    if (response.status === 404) return ABSENT;
    throw new Error(`the catalogue answered ${response.status}`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MOST_SCHEMA_BYTES) throw new Error("the schema is larger than 16 MiB");
    chunks.push(chunk);
  }
  return new Blob(chunks as Uint8Array<ArrayBuffer>[]).text();
}

function schemaIn(text: string, name: string): JsonObject {
  try {
    const schema = parseJson(text);
    if (isObject(schema)) return schema;
    throw new Error("expected a JSON Schema");
  } catch (cause) {
    throw new Error(`${name}: ${messageOf(cause)}`, { cause });
  }
}

/** The oldest files make room. */
function keep(file: string, text: string, cache: string): void {
  try {
    mkdirSync(cache, { recursive: true });
    const partial = `${file}.${randomUUID()}`;
    writeFileSync(partial, text);
    renameSync(partial, file);
    const files = readdirSync(cache).map((name) => ({ path: join(cache, name), stats: statSync(join(cache, name)) }));
    let size = 0;
    for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      size += Math.max(stats.size, stats.blksize);
      if (size > MOST_CACHED_BYTES) rmSync(path);
    }
  } catch {
    // A home that cannot be written to costs only another download.
  }
}
