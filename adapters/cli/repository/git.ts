import { mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import type { Io } from "../command.ts";
import { MissingProgram, Refusal, runProgram } from "./programs.ts";

/** Writes the files of a commit into `folder`, leaving the work tree and its index alone. */
export async function checkOut(ref: string, folder: string, { cwd, env }: Io): Promise<{ root: string; cwd: string }> {
  const root = join(folder, "tree");
  const own = { ...env, GIT_INDEX_FILE: join(folder, "index"), GIT_LFS_SKIP_SMUDGE: "1" };
  const git = async (from: string, ...args: string[]): Promise<string> =>
    (await runProgram("git", args, from, own)).trim();
  try {
    const prefix = await git(cwd, "rev-parse", "--show-prefix");
    const top = join(cwd, relative(join(cwd, prefix), cwd));
    const tree = await git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`).catch(() => {
      throw new Refusal("there is no such commit here: a shallow clone must fetch it first");
    });
    await git(top, "read-tree", "--no-sparse-checkout", tree);
    await git(top, "checkout-index", "--all", `--prefix=${root}/`);
    // It marks the root of the repository, as in the work tree.
    mkdirSync(join(root, ".git"), { recursive: true });
    const start = join(root, prefix);
    mkdirSync(start, { recursive: true });
    return { root, cwd: start };
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof MissingProgram)) throw error;
    throw new Error(`--old git:${ref}: ${error.message}`, { cause: error });
  }
}
