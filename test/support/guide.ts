// Follows a guide as a reader would: from an empty folder, block by block.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished } from "vitest";
import { BLOCKS } from "./docs.ts";
import { run, startProcess } from "./processes.ts";
import { kubeProgram, program } from "./programs.ts";

const FILE_NAME = /^(?:#|\/\/) ([\w./-]+\.\w+)\n/;

interface Reader {
  /** The packed package, which the guides call `$POSTERN`. */
  tarball: string;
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
export async function followGuide(page: string, { tarball, edit = (code) => code, after, env = {} }: Reader) {
  const home = mkdtempSync(join(tmpdir(), "postern-guide-"));
  const folder = join(home, "project");
  mkdirSync(folder);
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));

  const terminal = { ...(await terminalIn(home)), POSTERN: tarball };
  const options = () => ({ cwd: folder, env: { ...terminal, ...env } });
  // What one block exports, the next has, as in a terminal.
  // `-e` overlooks a failure before `&&`, so each command gets a line of its own.
  const inShell = (script) => [
    "-ec",
    `set -o pipefail; . ~/exports\n${script.replaceAll(" && ", "\n")}\nexport -p > ~/exports`,
  ];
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
    const { code, output } = await shell(script);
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

/** The variables of a reader who has Helm, kubectl and Docker, and this machine's npm registry and cache. */
async function terminalIn(home: string): Promise<Record<string, string>> {
  const bin = join(home, "bin");
  mkdirSync(bin);
  symlinkSync(resolve("scripts/docker-stand-in.sh"), join(bin, "docker"));
  // `npm run` adds this checkout's programs, which would hide any that a guide forgot to install.
  const outsideCheckout = process.env.PATH.split(delimiter).filter((folder) => !folder.endsWith("node_modules/.bin"));
  const npm = JSON.parse((await run("npm", ["config", "list", "--json"])).stdout);
  return {
    HOME: home,
    PATH: [bin, dirname(program("helm")), dirname(kubeProgram("kubectl")), ...outsideCheckout].join(delimiter),
    IMAGE_STORE: join(home, "images"),
    npm_config_userconfig: npm.userconfig,
    npm_config_registry: npm.registry,
    npm_config_cache: npm.cache,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  };
}
