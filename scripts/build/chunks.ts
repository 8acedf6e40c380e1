// Each file costs a start about a millisecond. Left alone, the bundler cuts one for every set of entries that share code.
import { resolve, sep } from "node:path";
import type { ChunkingContext } from "rolldown";

/** The programs whose start matters most, each with the modules that it is sure to load. */
const STARTS = {
  cli: ["adapters/cli/postern.ts"],
  check: ["adapters/cli/postern.ts", "adapters/cli/check/command.ts", "src/kinds/tables/workloads.ts"],
  serve: ["adapters/cli/postern.ts", "adapters/cli/serve/command.ts", "src/plugins/policy/index.ts"],
  admit: ["src/index.ts", "src/kinds/tables/workloads.ts"],
  worker: ["adapters/worker/index.ts", "src/plugins/policy/index.ts"],
};

const loadedBy = new Map<string, Set<string>>();

/** Modules that the same programs load share a file, so each loads few files and nothing that it does not need. */
export function chunkOf(id: string, context: ChunkingContext): string | undefined {
  if (context.getModuleInfo(id)?.isEntry) return undefined;
  const users = Object.entries(STARTS).flatMap(([name, roots]) => {
    if (!loadedBy.has(name)) loadedBy.set(name, importedFrom(roots, context));
    return loadedBy.get(name)?.has(id) ? name : [];
  });
  if (users.length === 0) return undefined;
  // A Worker may need any of the rest, and must not get an import of Node's with it.
  return users.join("-") + (id.startsWith(resolve("adapters") + sep) ? ".host" : "");
}

function importedFrom(roots: readonly string[], context: ChunkingContext): Set<string> {
  const ids = new Set(roots.map((root) => resolve(root)));
  for (const id of ids) for (const imported of context.getModuleInfo(id)?.importedIds ?? []) ids.add(imported);
  return ids;
}
