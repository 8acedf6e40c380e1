import { createReadStream, existsSync, rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { relative, resolve, sep } from "node:path";
import type { OldUnit } from "../../../src/judge/check/history.ts";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import { apisDefinedIn } from "../../../src/judge/repository/capabilities.ts";
import { filePart, type Unit } from "../../../src/judge/repository/unit.ts";
import type { Io } from "../command.ts";
import { UsageError } from "../flags.ts";
import { fileInput, textDecoder } from "../manifests/files.ts";
import { notify } from "../report/report.ts";
import { unitsIn } from "../repository/plan.ts";
import { gitRootOf, isWithin, type ReadSettings, remoteNames } from "../repository/workspace.ts";
import type { ReadAhead } from "./read-ahead.ts";
import { Scratch, temporaryFolder } from "./scratch.ts";

type Choices = Omit<ReadSettings, "cwd" | "env" | "shelf">;

const FILES_WORTH_A_THREAD = 800;

/** Turns operands into units, which can be read more than once: a CRD may come after the objects that need it. */
export class Inputs {
  readonly scratch = new Scratch();
  readonly #io: Io;
  readonly #folders: string[] = [];
  readonly #readers: ReadAhead[] = [];

  constructor(io: Io) {
    this.#io = io;
  }

  /** `-` is standard input, which no path at all also means unless it is a terminal. `others` are read otherwise. */
  async open(paths: readonly string[], choices: Choices, others: readonly string[] = []): Promise<Unit[]> {
    const { cwd } = this.#io;
    if (paths.length === 0 && this.#io.stdin.isTTY) {
      throw new UsageError('name a file or a folder, or "-" for standard input');
    }
    // A checkout of the base branch, or a catalogue, may lie inside the folder that is checked.
    const inside = others.filter((other) => !paths.some((path) => isWithin(resolve(cwd, path), resolve(cwd, other))));
    const exclude = [
      ...choices.exclude,
      ...inside.map((other) => `/${relative(cwd, resolve(cwd, other)).replaceAll(sep, "/")}/`),
    ];
    const piped: Unit[] = [];
    for (const path of paths.length === 0 ? ["-"] : new Set(paths.filter((each) => this.#isStream(each)))) {
      const isStandard = path === "-";
      piped.push(
        await this.#keep(
          isStandard ? "<stdin>" : path,
          isStandard ? this.#io.stdin : createReadStream(resolve(cwd, path)),
        ),
      );
    }
    const servedApis = (): string[] => [...choices.servedApis(), ...apisDefinedIn(piped.flatMap(({ parts }) => parts))];
    const units = await unitsIn(
      paths.filter((path) => !this.#isStream(path)),
      this.#settingsWith({ ...choices, exclude, servedApis }),
      (files) => this.#readAhead(files),
    );
    return [...units, ...piped];
  }

  /** `old` is a path, or `git:REF` for `paths` as they are in that commit. */
  async openOld(old: string, paths: readonly string[], choices: Choices): Promise<OldUnit[]> {
    const { cwd } = this.#io;
    if (old.startsWith("git:")) return this.#openCommit(old.slice("git:".length), paths, choices);
    const path = resolve(cwd, old);
    if (!existsSync(path)) {
      notify(this.#io, `--old ${old} does not exist, so what it would hold is checked as new`);
      return [];
    }
    if (!statSync(path).isDirectory()) {
      const [piped] = this.#isStream(old) ? await this.open([old], choices) : [];
      return [{ path: old, key: old, parts: piped?.parts ?? [filePart(fileInput(old, path, false))], isForAll: true }];
    }
    // A copy of the repository is often kept inside it, where the paths of Flux and Argo CD must not lead out again.
    return unitsIn([old], { ...this.#settingsWith(choices), root: path });
  }

  close(): void {
    for (const reader of this.#readers) reader.close();
    this.scratch.close();
    for (const folder of this.#folders) rmSync(folder, { recursive: true, force: true });
  }

  async #readAhead(files: readonly Input[]): Promise<void> {
    const isAllowed = process.permission?.has("worker") ?? true;
    if (files.length < FILES_WORTH_A_THREAD || availableParallelism() < 2 || !isAllowed) return;
    const { ReadAhead } = await import("./read-ahead.ts");
    const reader = new ReadAhead(files.map(({ name }) => resolve(this.#io.cwd, name)));
    for (const [index, file] of files.entries()) file.parsed = () => reader.take(index);
    this.#readers.push(reader);
    await reader.started;
  }

  async #openCommit(ref: string, paths: readonly string[], choices: Choices): Promise<Unit[]> {
    const { cwd } = this.#io;
    const files = paths.filter((path) => !this.#isStream(path)).map((path) => relative(cwd, resolve(cwd, path)) || ".");
    if (files.length === 0) throw new UsageError("--old git:REF reads the earlier versions of files: name some");
    const { checkOut } = await import("../repository/git.ts");
    const folder = temporaryFolder();
    this.#folders.push(folder);
    const tree = await checkOut(ref, folder, this.#io);
    const isThere = (path: string): boolean => existsSync(resolve(tree.cwd, path));
    const values = choices.values.filter(isThere);
    return unitsIn(files.filter(isThere), {
      ...this.#settingsWith(choices),
      ...tree,
      values,
      names: remoteNames(gitRootOf(cwd)),
    });
  }

  #settingsWith(choices: Choices): ReadSettings {
    return { ...choices, cwd: this.#io.cwd, env: this.#io.env, shelf: this.scratch.shelf };
  }

  async #keep(name: string, stream: AsyncIterable<Uint8Array>): Promise<Unit> {
    const { shelf } = this.scratch;
    const decode = textDecoder();
    const pieces: (() => string)[] = [];
    for await (const chunk of stream) pieces.push(shelf(decode(chunk)));
    pieces.push(shelf(decode()));
    const input: Input = {
      name,
      isInFolder: false,
      *read() {
        for (const piece of pieces) yield piece();
      },
    };
    return { path: name, key: "", parts: [filePart(input)] };
  }

  #isStream(path: string): boolean {
    const file = resolve(this.#io.cwd, path);
    return path === "-" || (existsSync(file) && statSync(file).isFIFO());
  }
}
