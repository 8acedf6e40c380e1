// Follows a guide as a reader would: from an empty folder, block by block.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished } from "vitest";
import type { InstalledProject } from "./built-package.ts";
import { BLOCKS } from "./docs.ts";
import { run, startProcess } from "./processes.ts";
import { kubeProgram, program } from "./programs.ts";

const FILE_NAME = /^(?:#|\/\/) ([\w./-]+\.\w+)\n/;
const INSTALL = /npm install (?:--save-dev )?"\$POSTERN"(.*)/;

interface Reader {
  /** Where the packed tarball is installed. */
  project: InstalledProject;
  /** Changes a block before it is followed, such as to choose a free port. */
  edit?: (code: string) => string;
  /** Does what the guide asks for in prose, after the block that it is given. */
  after?: (code: string, folder: string) => Promise<unknown>;
  /** `after` may add to it. */
  env?: Record<string, string>;
}

/**
 * A block that starts with a file's name is saved. An `sh` block must succeed, and is left running if it ends in `&`.
 * In a `console` block, each command must print the lines below it, among others.
 */
export async function followGuide(page: string, { project, edit = (code) => code, after, env = {} }: Reader) {
  const home = mkdtempSync(join(tmpdir(), "postern-guide-"));
  const folder = join(home, "project");
  mkdirSync(folder);
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));

  const PATH = [dirname(program("helm")), dirname(kubeProgram("kubectl")), process.env.PATH].join(delimiter);
  const options = () => ({ cwd: folder, env: { PATH, HOME: home, npm_config_offline: "true", ...env } });
  // What one block exports, the next has, as in a terminal.
  const inShell = (script) => ["-ec", `set -o pipefail; . ~/exports\n${script}\nexport -p > ~/exports`];
  writeFileSync(join(home, "exports"), "");
  async function shell(script: string) {
    const { code, stdout, stderr } = await run("bash", inShell(script), options());
    return { code, output: stripVTControlCharacters(stdout + stderr) };
  }

  async function runCommands(script: string): Promise<void> {
    if (script.endsWith("&\n")) {
      const { pid } = startProcess("bash", inShell(script.slice(0, -2)), { ...options(), detached: true });
      onTestFinished(() => void process.kill(-pid, "SIGKILL"));
      return;
    }
    const [line, others] = INSTALL.exec(script) ?? [];
    if (line) install(folder, project, others.replace(/@\d+/g, "").split(" ").filter(Boolean));
    const { code, output } = await shell(script.replace(INSTALL, "true"));
    expect(code, `${script}\n${output}`).toBe(0);
  }

  async function checkSession(session: string): Promise<void> {
    for (const exchange of session.split(/^\$ /m).slice(1)) {
      const [command, ...lines] = exchange.trimEnd().split("\n");
      const pattern = new RegExp(lines.map((line) => line.replace(/[^\w\s]/g, "\\$&")).join("[^]*"));
      // A registration takes a moment to come into force.
      await expect.poll(async () => (await shell(command)).output, { timeout: 60_000, interval: 500 }).toMatch(pattern);
    }
  }

  const blocks = BLOCKS.filter(({ path }) => path === page);
  expect(blocks).not.toEqual([]);
  for (const block of blocks) {
    const code = edit(block.code);
    const file = FILE_NAME.exec(code)?.[1];
    if (file) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), code);
    } else if (block.language === "sh") await runCommands(code);
    else if (block.language === "console") await checkSession(code);
    else throw new Error(`${block.name} is neither a file nor a command`);
    await after?.(code, folder);
  }
}

/** Stands in for `npm install`, which would need the registry. scripts/check-install.sh runs the real one. */
function install(folder: string, project: InstalledProject, others: string[]): void {
  const link = (target: string, path: string) => {
    mkdirSync(dirname(join(folder, "node_modules", path)), { recursive: true });
    symlinkSync(target, join(folder, "node_modules", path));
  };
  for (const name of ["postern", ...others]) {
    const places = [project.folder, ".", "test/runtimes"].map((root) => resolve(root, "node_modules", name));
    const place = places.find((path) => existsSync(path));
    if (!place) throw new Error(`${name} is not installed here`);
    link(place, name);
    const { bin = {} } = JSON.parse(readFileSync(join(place, "package.json"), "utf8"));
    for (const [command, path] of Object.entries<string>(bin)) link(join(place, path), `.bin/${command}`);
  }
}
