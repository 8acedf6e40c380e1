// What the command asks of the JavaScript engine, where the runtime lets it.
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import module from "node:module";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Node has these from 22.10 on. */
interface CompileCache {
  enableCompileCache?(folder: string): unknown;
  flushCompileCache?(): void;
}

declare const Bun: { gc(isSynchronous: boolean): void; shrink?(): void };

const MOST_CACHED_FILES = 2000;
const cache: CompileCache = process.versions.deno || process.versions.bun ? {} : (module as CompileCache);

/** Keeps compiled code for the next run. Code is run from there, so the folder must be this user's alone. */
export function keepCompiledCode(env: NodeJS.ProcessEnv): void {
  if (!cache.enableCompileCache || env.NODE_DISABLE_COMPILE_CACHE || env.NODE_COMPILE_CACHE) return;
  try {
    const { XDG_CACHE_HOME: chosen = "" } = env;
    const folder = join(isAbsolute(chosen) ? chosen : join(homedir(), ".cache"), "postern", "compiled");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(folder);
    if (uid !== process.getuid?.() || (mode & 0o077) !== 0) return;
    // Node never removes what older releases left.
    if (readdirSync(folder, { recursive: true }).length > MOST_CACHED_FILES) {
      for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true, force: true });
    }
    cache.enableCompileCache(folder);
  } catch {
    // With no home, or one that is read-only, a start is only slower.
  }
}

/**
 * Garbage dies young. Left alone, V8 would let that generation grow by some 50 MB over a long run, and the old one to
 * four times what is in use. So small a generation is collected sooner than other threads can be woken to help.
 * Call it once the code is loaded: after any change of flags, V8 refuses the compiled code that it has, Node's own too.
 */
export async function keepHeapSmall(): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  cache.flushCompileCache?.();
  setFlagsFromString("--semi-space-growth-factor=1 --heap-growing-percent=40 --no-parallel-scavenge");
}

/** Bun has no such flags. It can give back what the start used, and then stays some 5 MB smaller under load. */
export function dropStartOnBun(): void {
  Bun.gc(true);
  Bun.shrink?.();
}

/** For a process that takes many paths a few thousand times each, and so spends a third of its CPU on compiling. */
export async function inlineSparingly(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--max-inlined-bytecode-size-cumulative=60");
}
