import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readManifests } from "../../../src/judge/manifests/read.ts";
import type { Release, Target } from "../../../src/judge/repository/target.ts";
import { filePart } from "../../../src/judge/repository/unit.ts";
import { findFiles } from "../manifests/files.ts";
import { type Build, unbuilt } from "./build.ts";
import { HelmBuild } from "./helm.ts";
import { matcher } from "./ignored.ts";
import { KustomizeBuild } from "./kustomize.ts";
import { kustomizationIn } from "./kustomize-sources.ts";
import {
  gitRootOf,
  inputAt,
  isWithin,
  nameOf,
  type ReadSettings,
  remoteNames,
  repositoryName,
  upFrom,
} from "./workspace.ts";

/** A target's folder, and the root of the repository that it is in. */
export interface Site {
  readonly root: string;
  readonly folder: string;
}

/** Finds a target's folder, unless it is in another repository. `start` is a folder of this one. */
export function siteOf({ path, repository }: Target, start: string, settings: ReadSettings): Site | undefined {
  const gitRoot = gitRootOf(start);
  const names = settings.names ?? remoteNames(gitRoot);
  if (repository && names.length > 0 && !names.includes(repositoryName(repository))) return undefined;
  // With no `.git`, as in an archive, the root is the first folder from which the path leads somewhere.
  const roots = [
    settings.root,
    gitRoot,
    ...upFrom(start, gitRoot ?? (isWithin(start, settings.cwd) ? settings.cwd : start)),
  ];
  for (const root of roots) {
    const folder = root && join(root, path);
    if (!root || !folder || !existsSync(folder) || !statSync(folder).isDirectory()) continue;
    if (isWithin(realpathSync(folder), realpathSync(root))) return { root, folder };
  }
  return undefined;
}

/** Builds a folder as Flux or Argo CD would. */
export function buildOf(target: Target, site: Site, settings: ReadSettings): Build {
  const { tool, overlay } = target;
  const { root, folder } = site;
  const hasKustomization = kustomizationIn(folder) !== undefined;
  if (tool === "plugin") return declined(folder, "not built, as Argo CD gives it to a plugin", settings);
  if (tool === "kustomize") {
    const resources = hasKustomization ? [folder] : resourcesIn(folder);
    if (resources.length === 0) return { file: folder, uses: new Set(), run: async () => [] };
    return new KustomizeBuild(folder, { resources, overlay, reach: root }, settings);
  }
  if (tool === "detected" && hasKustomization) return new KustomizeBuild(folder, { overlay }, settings);
  if (tool === "helm" || existsSync(join(folder, "Chart.yaml"))) {
    return new HelmBuild(folder, withFiles(target.release ?? {}, site), target.namespace, settings);
  }
  return plainBuild(target, folder, settings);
}

function filesIn(folder: string): string[] {
  return findFiles([folder], folder).map(({ name }) => name);
}

function declined(folder: string, reason: string, { cwd }: ReadSettings): Build {
  return {
    file: folder,
    uses: new Set(filesIn(folder)),
    run: async () => unbuilt(nameOf(folder, cwd), "unchecked", reason),
  };
}

/** Flux writes a kustomization for a folder that has none: every manifest, and each kustomization below as a whole. */
function resourcesIn(folder: string): string[] {
  const resources = filesIn(folder).flatMap((file) => {
    const owner = upFrom(dirname(file), folder).findLast(kustomizationIn);
    if (owner) return owner;
    const [first] = readManifests(inputAt(file, folder));
    return /\.ya?ml$/.test(file) && first?.type !== "skipped" ? file : [];
  });
  return [...new Set(resources)];
}

function withFiles(release: Release, { root, folder }: Site): Release {
  const valueFiles = (release.valueFiles ?? [])
    .map((file) => (file.startsWith("/") ? join(root, file) : resolve(folder, file)))
    .filter((file) => isWithin(file, root) && (!release.ignoresMissingFiles || existsSync(file)));
  return { ...release, valueFiles };
}

function plainBuild({ directory }: Target, folder: string, settings: ReadSettings): Build {
  const isIncluded = directory?.include ? matcher([directory.include], folder) : () => true;
  const isOmitted = matcher(directory?.exclude ? [directory.exclude] : [], folder);
  const isExcluded = matcher(settings.exclude, settings.cwd);
  const files = filesIn(folder).filter((file) => directory?.recurses || dirname(file) === folder);
  if (files.length === 0)
    return { ...declined(folder, "not checked, as it has no YAML or JSON", settings), uses: new Set() };
  const deployed = files.filter((file) => isIncluded(file) && !isOmitted(file));
  const parts = deployed.filter((file) => !isExcluded(file)).map((file) => filePart(inputAt(file, settings.cwd)));
  return { file: folder, uses: new Set(deployed), run: async () => parts };
}
