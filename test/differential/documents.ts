import { readdirSync, readFileSync } from "node:fs";
import { parseAllDocuments } from "yaml";

/** The YAML documents in one of this folder's folders. */
export function readDocuments(folder: "seeds" | "gated" | "subresources" | "cluster"): any[] {
  const directory = new URL(`${folder}/`, import.meta.url);
  return readdirSync(directory)
    .sort()
    .flatMap((file) => parseAllDocuments(readFileSync(new URL(file, directory), "utf8"), { merge: true }))
    .map((document) => document.toJS());
}
