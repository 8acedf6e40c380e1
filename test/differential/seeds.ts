import { readdirSync, readFileSync } from "node:fs";
import { parseAllDocuments } from "yaml";
import { type Call, collectionOf, rootOf } from "./call.ts";
import { fitted, type Shape, shapeOfKind } from "./shapes.ts";

/** A valid manifest, with what the server says of its kind. */
export interface Seed {
  object: any;
  shape: Shape;
  namespaced: boolean;
  collection(namespace: string): string;
}

const DIRECTORY = new URL("seeds/", import.meta.url);

export function readManifests(): any[] {
  return readdirSync(DIRECTORY)
    .sort()
    .flatMap((file) => parseAllDocuments(readFileSync(new URL(file, DIRECTORY), "utf8"), { merge: true }))
    .map((document) => document.toJS());
}

/** The seeds of the kinds that this server serves. */
export async function loadSeeds(call: Call, kinds?: string[]): Promise<Seed[]> {
  const manifests = readManifests();
  const unknown = kinds?.find((kind) => !manifests.some((manifest) => manifest.kind === kind));
  if (unknown) throw new Error(`no manifest in test/differential/seeds has the kind "${unknown}"`);

  const documents = new Map();
  async function read(path: string) {
    if (!documents.has(path)) documents.set(path, (await call("GET", path)).body);
    return documents.get(path);
  }

  const seeds: Seed[] = [];
  for (const manifest of manifests.filter(({ kind }) => kinds?.includes(kind) ?? true)) {
    const { apiVersion, kind } = manifest;
    const place = await collectionOf(call, manifest);
    if (!place) continue;
    const shape = shapeOfKind(await read(`/openapi/v3${rootOf(apiVersion)}`), apiVersion, kind);
    seeds.push({ object: fitted(manifest, shape), shape, ...place });
  }
  return seeds;
}
