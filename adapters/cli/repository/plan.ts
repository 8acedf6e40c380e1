import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import { apisDefinedIn } from "../../../src/judge/repository/capabilities.ts";
import { objectIn } from "../../../src/judge/repository/fields.ts";
import { type Delivery, filePart, type Part, type Unit } from "../../../src/judge/repository/unit.ts";
import { type Build, textAt, unbuilt } from "./build.ts";
import { type Deployment, Deployments, reachedFrom } from "./deployments.ts";
import { HelmBuild } from "./helm.ts";
import { KustomizeBuild } from "./kustomize.ts";
import { firstDocumentAt, kustomizationIn } from "./kustomize-sources.ts";
import { chartWithTemplate, type Folder, treeOf } from "./tree.ts";
import { isWithin, nameOf, type ReadSettings, upFrom } from "./workspace.ts";

/** A plain file, a kustomization or a chart: what is judged as it stands, unless something else uses it. */
interface Candidate {
  readonly file: string;
  readonly folder: Folder;
  readonly build?: Build;
  readonly delivery?: Delivery;
  parts(): Part[] | Promise<Part[]>;
}

const POINTS_ELSEWHERE = /(?:kustomize|helm)\.toolkit\.fluxcd\.io\/v|argoproj\.io\/v/;

/** Sorts what `paths` hold into units, and builds those that a tool must. `onFound` gets the files before any is read. */
export async function unitsIn(
  paths: readonly string[],
  given: ReadSettings,
  onFound?: (files: Input[]) => Promise<void>,
): Promise<Unit[]> {
  const { folders, named } = treeOf(paths, given);
  await onFound?.(folders.flatMap(({ inputs }) => inputs));
  const settings = withApisOf(folders, given);
  const isNamed = (used: Iterable<string>): boolean => !named || [...used].some((file) => named.has(file));
  const all = folders.flatMap((folder) => candidatesIn(folder, settings));
  const candidates = withoutUsed(
    all,
    all.flatMap(({ build }) => build ?? []),
  );

  const deployments = new Deployments(settings, (build) => !named || mayPoint(build));
  const followed = await follow(candidates, deployments);
  const used = new Set(followed.flatMap(({ build }) => [...build.uses]));
  const standing = candidates.filter(({ file, build }) => !used.has(file) && isNamed(build?.uses ?? [file]));
  const units = await Promise.all([
    ...groupedByUnit(standing).map((group) => unitOf(group, settings)),
    ...followed.filter(({ build }) => isNamed(build.uses)).map((each) => deployedUnit(each, settings)),
  ]);
  deployments.learnSettings(units.flatMap(({ parts }) => parts));
  return units;
}

/** Charts are rendered for a cluster that has the CRDs among the files. Those are looked for once, if there is a chart. */
function withApisOf(folders: readonly Folder[], settings: ReadSettings): ReadSettings {
  let apis: string[] | undefined;
  const find = (): string[] => {
    // A template may hold its CRD only for a cluster that lacks it.
    const files = folders.filter(({ path }) => !chartWithTemplate(path)).flatMap(({ inputs }) => inputs);
    return [...new Set([...settings.servedApis(), ...apisDefinedIn(files.map(filePart))])];
  };
  return { ...settings, servedApis: () => (apis ??= find()) };
}

function candidatesIn(folder: Folder, settings: ReadSettings): Candidate[] {
  const { path, inputs } = folder;
  const { cwd } = settings;
  const files = inputs.map((input) => resolve(cwd, input.name));
  const found: Candidate[] = inputs.map((input, index) => {
    const parts = [filePart(leniently(input))];
    return { file: files[index] as string, folder, parts: () => parts };
  });
  const built = (build: Build, delivery: Delivery): Candidate => {
    let parts: Promise<Part[]> | undefined;
    return { file: build.file, folder, build, delivery, parts: () => (parts ??= build.run()) };
  };

  const kustomization = kustomizationIn(path);
  if (kustomization && (files.includes(kustomization) || basename(kustomization) === "Kustomization")) {
    const build = new KustomizeBuild(path, {}, settings);
    const problem = "not checked, as no kustomization among the inputs uses this component";
    const run = async (): Promise<Part[]> => unbuilt(nameOf(kustomization, cwd), "unchecked", problem);
    const isComponent = objectIn(firstDocumentAt(kustomization)).kind === "Component";
    found.push(
      built(isComponent ? { file: kustomization, uses: build.uses, run } : build, { placeholders: "unexplained" }),
    );
  }
  if (files.includes(join(path, "Chart.yaml"))) {
    const valueFiles = settings.values.map((file) => resolve(cwd, file)).filter((file) => isFor(path, file));
    found.push(built(new HelmBuild(path, { valueFiles }, undefined, settings), { via: "helm" }));
  }
  return found;
}

/** pre-commit names whatever files changed, so one that is no manifest is passed over, as it is in a folder. */
function leniently(input: Input): Input {
  return input.isInFolder ? input : { ...input, mayBeOther: true };
}

/** A values file inside a chart is for that chart. Any other is for all. */
function isFor(chart: string, values: string): boolean {
  return isWithin(values, chart) || !upFrom(dirname(values)).some((folder) => existsSync(join(folder, "Chart.yaml")));
}

function withoutUsed(candidates: readonly Candidate[], builds: readonly Build[]): Candidate[] {
  const own = new Set(builds.map(({ file }) => file));
  const used = new Set(builds.flatMap(({ file, uses }) => [...uses].filter((each) => each !== file)));
  // Kustomizations in a circle all use each other. They are built, so that kustomize says what is wrong.
  const isInCircle = ({ file, uses }: Build): boolean =>
    builds.every((other) => !other.uses.has(file) || uses.has(other.file));
  return candidates.filter(({ file, build }) =>
    used.has(file) ? build && isInCircle(build) : build || !own.has(file),
  );
}

/** Starts at the top of the tree. What turns out to be deployed from elsewhere counts only as it is deployed there. */
async function follow(candidates: readonly Candidate[], deployments: Deployments): Promise<Deployment[]> {
  const depthOf = ({ folder, build }: Candidate): number => upFrom(folder.path).length + (build ? 0.5 : 0);
  const starts = new Map<string, Set<Deployment>>();
  const deployedBy = new Map<string, Deployment[]>();
  for (const group of groupedByUnit(candidates).sort(([a], [b]) => depthOf(a) - depthOf(b))) {
    let neighbours: Part[] | undefined;
    for (const { file, folder, build, parts } of group) {
      if (deployedBy.has(file) || (build && !mayPoint(build))) continue;
      neighbours ??= (await Promise.all(group.map((each) => each.parts()))).flat();
      const first = await deployments.follow(await parts(), neighbours, folder.start, [relative(folder.start, file)]);
      if (first.length === 0) continue;
      const reached = reachedFrom(first);
      starts.set(file, reached);
      for (const each of reached) {
        for (const used of each.build.uses) deployedBy.set(used, [...(deployedBy.get(used) ?? []), each]);
      }
    }
  }
  const isStart = ([file, reached]: [string, Set<Deployment>]): boolean =>
    deployedBy.get(file)?.some((each) => reached.has(each)) ?? true;
  return [...new Set([...starts].filter(isStart).flatMap(([, reached]) => [...reached]))];
}

function mayPoint({ uses }: Build): boolean {
  return [...uses].some((file) => POINTS_ELSEWHERE.test(textAt(file)));
}

/** The plain files of a folder go together. Each build stands alone. */
function groupedByUnit(candidates: readonly Candidate[]): [Candidate, ...Candidate[]][] {
  const groups = new Map<object, [Candidate, ...Candidate[]]>();
  for (const candidate of candidates) {
    const key = candidate.build ?? candidate.folder;
    const group = groups.get(key);
    if (group) group.push(candidate);
    else groups.set(key, [candidate]);
  }
  return [...groups.values()];
}

async function unitOf(group: [Candidate, ...Candidate[]], { cwd }: ReadSettings): Promise<Unit> {
  const [{ folder, build, delivery, parts }] = group;
  return {
    ...delivery,
    path: nameOf(folder.path, cwd),
    key: relative(folder.start, build?.file ?? folder.path),
    builtBy: build && nameOf(build.file, cwd),
    parts: build ? await parts() : group.flatMap((each) => each.parts() as Part[]),
  };
}

async function deployedUnit(
  { folder, route, build, delivery, parts }: Deployment,
  { cwd }: ReadSettings,
): Promise<Unit> {
  return { ...delivery, path: nameOf(folder, cwd), key: route, builtBy: nameOf(build.file, cwd), parts: await parts() };
}
