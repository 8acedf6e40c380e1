import { relative } from "node:path";
import { ARGO_GROUP, argoTargets } from "../../../src/judge/repository/argo.ts";
import { objectIn } from "../../../src/judge/repository/fields.ts";
import { FLUX_GROUPS, fluxTargets } from "../../../src/judge/repository/flux.ts";
import type { Target } from "../../../src/judge/repository/target.ts";
import { type Delivery, type Part, search } from "../../../src/judge/repository/unit.ts";
import { type FindSettings, substituter } from "../../../src/judge/repository/variables.ts";
import { equal } from "../../../src/kube/json.ts";
import { stringifyJson } from "../../../src/kube/json-text.ts";
import type { KubeObject } from "../../../src/kube/objects.ts";
import type { Build } from "./build.ts";
import { buildOf, siteOf } from "./follow.ts";
import { matcher } from "./ignored.ts";
import type { ReadSettings } from "./workspace.ts";

/** A folder that a Flux or Argo CD object deploys. */
export interface Deployment {
  readonly folder: string;
  /** The objects that lead to it. */
  readonly route: string;
  readonly build: Build;
  readonly delivery: Delivery;
  /** Builds it, once. */
  parts(): Promise<Part[]>;
  /** Those that its own objects deploy. */
  readonly children: Deployment[];
}

const POINTER_GROUPS: ReadonlySet<string> = new Set([...FLUX_GROUPS, ARGO_GROUP]);
// A build that patches the object that leads to it could go on for ever.
const MOST_STEPS = 8;

/** Follows Flux's and Argo CD's objects to the folders that they deploy, and on from there. */
export class Deployments {
  readonly #byRecipe = new Map<string, Deployment>();
  /** A folder is searched once, however many of its files point elsewhere. */
  readonly #surroundings = new WeakMap<Part[], { sources: KubeObject[]; configMaps?: KubeObject[] }>();
  readonly #sources: KubeObject[] = [];
  readonly #configMaps: KubeObject[] = [];
  /** The names of the ConfigMaps and Secrets that variables come from. */
  readonly #wanted = new Set<string>();
  readonly #settings: ReadSettings;
  readonly #needsBuilding: (build: Build) => boolean;

  /** A build that `needsBuilding` refuses is not searched for further objects. */
  constructor(settings: ReadSettings, needsBuilding: (build: Build) => boolean) {
    this.#settings = settings;
    this.#needsBuilding = needsBuilding;
  }

  /** What the objects in `parts` deploy. `neighbours` lie beside them, and `start` is the folder that was named. */
  async follow(parts: Part[], neighbours: Part[], start: string, route: readonly string[]): Promise<Deployment[]> {
    const pointers = pointersIn(parts);
    if (pointers.length === 0 || route.length > MOST_STEPS) return [];
    let nearby = this.#surroundings.get(neighbours);
    if (!nearby) {
      nearby = { sources: (neighbours === parts ? pointers : pointersIn(neighbours)).filter(isSource) };
      this.#surroundings.set(neighbours, nearby);
      this.#sources.push(...nearby.sources);
    }
    const sources = [...nearby.sources, ...this.#sources];

    const targets = pointers.flatMap((object) =>
      [...fluxTargets(object, sources), ...argoTargets(object)].map((target) => ({ target, object })),
    );
    const needsSettings = targets.some(({ target }) => target.variables?.sources.length);
    const settings = needsSettings ? (nearby.configMaps ??= configMapsIn(neighbours)) : [];
    const followed = await Promise.all(
      targets.map(({ target, object: { metadata } }) =>
        this.#deploy(target, settings, start, [...route, `${metadata.namespace ?? ""}/${metadata.name}`]),
      ),
    );
    return followed.flatMap((deployment) => deployment ?? []);
  }

  /** Once all is built, a variable's ConfigMap may turn out to be in another deployment. */
  learnSettings(parts: readonly Part[]): void {
    if (this.#wanted.size > 0) this.#configMaps.push(...configMapsIn(parts, this.#wanted));
  }

  async #deploy(target: Target, nearby: KubeObject[], start: string, route: string[]): Promise<Deployment | undefined> {
    const site = siteOf(target, start, this.#settings);
    if (!site || matcher(this.#settings.exclude, this.#settings.cwd)(site.folder, true)) return undefined;
    const { variables, namespace, via, recreates, placeholders } = target;
    const own = nearby.filter(({ metadata }) => variables?.sources.some(({ name }) => name === metadata.name));
    const recipe = stringifyJson([
      { ...target, path: site.folder, repository: "" },
      own.map(({ data }) => data ?? null),
    ]);
    const known = this.#byRecipe.get(recipe);
    if (known) return known;

    for (const { name } of variables?.sources ?? []) this.#wanted.add(name);
    const find: FindSettings = (name, place) => dataOf(own, name, place) ?? dataOf(this.#configMaps, name, place);
    const edit = variables && ((text: string) => substituter(variables, find)(text));
    const build = buildOf(target, site, this.#settings);
    let built: Promise<Part[]> | undefined;
    const deployment: Deployment = {
      folder: site.folder,
      route: [relative(start, site.folder), ...route].join(" "),
      build,
      delivery: { namespace, via, recreates, placeholders, isGitOps: true },
      parts: () => (built ??= build.run(edit)),
      children: [],
    };
    this.#byRecipe.set(recipe, deployment);
    if (this.#needsBuilding(build)) {
      const parts = await deployment.parts();
      deployment.children.push(...(await this.follow(parts, parts, start, route)));
    }
    return deployment;
  }
}

/** `first`, and all that they deploy in turn. */
export function reachedFrom(first: readonly Deployment[]): Set<Deployment> {
  const reached = new Set(first);
  for (const { children } of reached) for (const child of children) reached.add(child);
  return reached;
}

function pointersIn(parts: readonly Part[]): KubeObject[] {
  return Array.from(search(parts, POINTER_GROUPS), ({ object }) => object);
}

function isSource({ kind }: KubeObject): boolean {
  return kind === "GitRepository" || kind === "ArtifactGenerator";
}

function configMapsIn(parts: readonly Part[], names?: ReadonlySet<string>): KubeObject[] {
  const found: KubeObject[] = [];
  for (const { object } of search(parts, new Set(["ConfigMap"]))) {
    const isWanted = names?.has(object.metadata.name ?? "") ?? true;
    if (isWanted && object.kind === "ConfigMap" && !object.sops) found.push(object);
  }
  return found;
}

/** Two clusters may each have their own. If they differ, it cannot be told which is meant. */
function dataOf(
  configMaps: readonly KubeObject[],
  name: string,
  namespace: string | undefined,
): ReturnType<FindSettings> {
  const [first, ...others] = configMaps.filter(
    ({ metadata }) => metadata.name === name && (!namespace || (metadata.namespace ?? namespace) === namespace),
  );
  return first && others.every(({ data }) => equal(data, first.data)) ? objectIn(first.data) : undefined;
}
