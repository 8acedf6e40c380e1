import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import { KUSTOMIZATION_NAMES } from "../../../src/judge/repository/kustomization.ts";
import { findFiles } from "../manifests/files.ts";
import { gitIgnored, matcher } from "./ignored.ts";
import { gitRootOf, isWithin, nameOf, type ReadSettings, upFrom } from "./workspace.ts";

/** The files of one folder. */
export interface Folder {
  readonly path: string;
  /** The folder that the user named, or else this one. */
  readonly start: string;
  readonly inputs: Input[];
}

export interface Tree {
  readonly folders: readonly Folder[];
  /** Present when more was searched than was named: only what uses one of these files is to be judged. */
  readonly named?: ReadonlySet<string>;
}

const MARKERS = [...KUSTOMIZATION_NAMES, "Chart.yaml"];

/** What `paths` hold. A file of a kustomization or a chart means little alone, so its repository is searched too. */
export function treeOf(paths: readonly string[], settings: ReadSettings): Tree {
  const { cwd } = settings;
  const roots = new Set(paths.flatMap((path) => surroundingsOf(resolve(cwd, path), cwd) ?? []));
  const folders = new Map<string, Folder>();
  const seen = new Set<string>();
  const add = (operand: string): void => {
    const path = resolve(cwd, operand);
    const isNamedFolder = isFolder(path);
    const isExcluded = matcher(settings.exclude, cwd);
    const isIgnored = isNamedFolder ? gitIgnored(path) : () => false;
    if (isExcluded(path, isNamedFolder)) return;
    const isLeftOut = (each: string, isDirectory: boolean): boolean =>
      isExcluded(each, isDirectory) || isIgnored(each, isDirectory);
    for (const input of findFiles([operand], cwd, { isLeftOut, seen })) {
      const parent = dirname(resolve(cwd, input.name));
      const folder = folders.get(parent) ?? { path: parent, start: isNamedFolder ? path : parent, inputs: [] };
      folders.set(parent, folder);
      folder.inputs.push(input);
    }
  };

  for (const path of paths) add(chartFileFor(path, cwd) ?? path);
  if (roots.size === 0) return { folders: [...folders.values()] };
  const named = new Set([...folders.values()].flatMap(({ inputs }) => inputs.map(({ name }) => resolve(cwd, name))));
  for (const root of roots) add(nameOf(root, cwd));
  return { folders: [...folders.values()], named };
}

/** The folder to search for what uses a file, if it lies in a kustomization or a chart. */
function surroundingsOf(path: string, cwd: string): string | undefined {
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  const folder = dirname(path);
  const root = gitRootOf(folder) ?? (isWithin(path, cwd) ? cwd : undefined);
  const nearby = root ? upFrom(folder, root) : [folder, ...(basename(folder) === "templates" ? [dirname(folder)] : [])];
  const owner = nearby.find((each) => MARKERS.some((marker) => existsSync(join(each, marker))));
  return owner && (root ?? owner);
}

/** A chart's helpers and notes are not YAML, so the chart's own file stands for them. */
function chartFileFor(operand: string, cwd: string): string | undefined {
  const path = resolve(cwd, operand);
  const chart = chartWithTemplate(path);
  return chart && existsSync(path) ? nameOf(chart, cwd) : undefined;
}

/** The Chart.yaml of the chart in whose `templates` a path lies. */
export function chartWithTemplate(path: string): string | undefined {
  return upFrom(path)
    .filter((each) => basename(each) === "templates")
    .map((templates) => join(dirname(templates), "Chart.yaml"))
    .find((chart) => existsSync(chart));
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
