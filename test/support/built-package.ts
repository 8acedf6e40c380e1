// Each caller builds into a folder of its own, so test files never race for dist/.
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { run } from "./processes.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

// Deno imports only what a project declares.
const EMPTY_PROJECT = { private: true, type: "module", dependencies: { postern: manifest.version } };

export type InstalledProject = Awaited<ReturnType<typeof projectFrom>>;

/**
 * A copy of a folder of this repository, or an empty project, with Postern installed beside only the dependencies that
 * it declares. `packed` goes through `npm pack` and has type declarations, which takes a few seconds more. The
 * playground is built only for that, or on request.
 */
export async function projectFrom(
  source?: string,
  { packed = false, playground = false, devDependencies = [] as string[] } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), "postern-project-"));
  const installed = join(folder, "node_modules/postern");
  if (source) cpSync(join(ROOT, source), folder, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  else writeFileSync(join(folder, "package.json"), JSON.stringify(EMPTY_PROJECT));

  mkdirSync(installed, { recursive: true });
  if (packed) await succeed("tar", ["-xzf", await packInto(folder), "--strip-components=1"], { cwd: installed });
  else await buildInto(installed, playground);
  for (const name of [...Object.keys(manifest.dependencies), ...devDependencies]) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), link);
  }

  const bin = join(installed, manifest.bin.postern);
  return {
    folder,
    bin,
    /** Resolves to standard output, and rejects unless the exit code is 0. */
    postern: (args: string[], env = {}) =>
      succeed(process.execPath, [bin, ...args], { cwd: folder, env: { ...process.env, ...env } }),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/** Writes the tarball that `npm pack` would into `folder`, and resolves to its path. */
export async function packInto(folder: string): Promise<string> {
  const stage = mkdtempSync(join(tmpdir(), "postern-stage-"));
  try {
    await buildInto(stage, true);
    // Types are checked elsewhere, and here are only written.
    const tsc = join(ROOT, "node_modules/.bin/tsc");
    await succeed(tsc, ["--noCheck", "--outDir", join(stage, "dist/types")], { cwd: ROOT });
    const name = await succeed("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: stage });
    return join(folder, name.trim());
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

async function buildInto(folder: string, playground: boolean): Promise<void> {
  // Without scripts, or `npm pack` would run `prepare` where there are no sources.
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }));
  for (const file of [...manifest.files, "LICENSE"]) {
    if (file !== "dist") cpSync(join(ROOT, file), join(folder, file), { recursive: true });
  }
  for (const script of playground ? ["build", "build-playground"] : ["build"]) {
    await succeed(process.execPath, ["--import=tsx", `scripts/${script}.ts`, join(folder, "dist")], { cwd: ROOT });
  }
}

async function succeed(command: string, args: string[], options: object): Promise<string> {
  const { code, stdout, stderr } = await run(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(" ")}: ${stderr || stdout}`);
  return stdout;
}
