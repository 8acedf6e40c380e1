import { loadPack } from "../../../schemas/index.ts";
import type { Admission } from "../../../src/admission.ts";
import type { BundledCluster, Contents, Profile } from "../../../src/config/bundle.ts";
import { clusterNames, plainOptions, profileKey } from "../../../src/config/settings.ts";
import { ALL_KINDS } from "../../../src/kinds/tables/all.ts";
import { parseJson, stringifyJson } from "../../../src/kube/json-text.ts";
import type { KubeObject } from "../../../src/kube/objects.ts";
import { noticeAbout } from "../../../src/kube/resource-error.ts";
import type { Observer } from "../../../src/pipeline/events.ts";
import { flatten, isDefinition } from "../../../src/pipeline/load/resources.ts";
import { stored } from "../../../src/pipeline/load/stored-resource.ts";
import type { Pipeline } from "../../../src/pipeline/pipeline.ts";
import { isPolicyResource } from "../../../src/plugins/engines.ts";
import type { SchemaPack } from "../../../src/schema/pack.ts";
import { nodesOf } from "../../../src/schema/unpack.ts";
import { describeNotice, ResourceFiles } from "../project/resources.ts";
import { loadAdmission, type Project } from "../project.ts";

/** Numbers things in the order in which they are first seen. */
class Table<T> {
  readonly #indexes = new Map<T, number>();

  indexOf(item: T): number {
    if (!this.#indexes.has(item)) this.#indexes.set(item, this.#indexes.size);
    return this.#indexes.get(item) as number;
  }

  get items(): T[] {
    return [...this.#indexes.keys()];
  }
}

/** `uses` names the plugins' modules, in the order that the contents refer to them. */
export async function gatherContents(
  project: Project,
  warn: (message: string) => void,
): Promise<{ contents: Contents; uses: string[] }> {
  const files = new ResourceFiles(project.cwd);
  const [packs, resources, uses, keys] = [
    new Table<SchemaPack>(),
    new Table<string>(),
    new Table<string>(),
    new Table<string>(),
  ];
  const profiles: Profile[] = [];
  const admissions: Admission[] = [];
  const clusters: BundledCluster[] = [];
  const observe: Observer = (event) => event.type === "notice" && warn(describeNotice(event));

  for (const name of clusterNames(project.config)) {
    const settings = project.settings(name);
    const { callers, reader, plugins } = settings;
    const profile = keys.indexOf(profileKey(settings));
    clusters.push({ name, profile, callers, reader });
    if (profiles[profile]) {
      if (!reader) admissions[profile]?.declareWebhook();
      continue;
    }

    const options = await project.options(name, files);
    const objects = flatten(options.resources ?? []);
    objects.forEach(refuseSecret);
    const admission = await loadAdmission({ ...options, observe });
    admissions[profile] = admission;
    if (!reader) admission.declareWebhook();
    const pipeline = admission.loaded();
    profiles.push({
      pack: packs.indexOf(options.schemas ?? (await loadPack(options.kubernetesVersion))),
      resources: objects.map((object) => resources.indexOf(stringifyJson(asStored(object, pipeline)))),
      plugins: plugins.map(({ use, options }) => ({ module: uses.indexOf(use), options })),
      ...plainOptions(settings),
    });
  }

  const { allowAnonymous, server: { limits, logAllowed } = {} } = project.config;
  const server = { limits, logAllowed };
  const distinct = resources.items.map((text) => parseJson(text) as object);
  return {
    contents: { packs: packs.items.map(forAdmission), resources: distinct, profiles, clusters, allowAnonymous, server },
    uses: uses.items,
  };
}

/** What only OpenAPI and protobuf need is a third of a pack. */
function forAdmission(pack: SchemaPack): SchemaPack {
  const lines = nodesOf(pack).map((node) => stringifyJson({ ...node, struct: undefined }));
  return { ...pack, nodes: lines.join("\n") };
}

function asStored(object: KubeObject, { environment, server }: Pipeline): KubeObject {
  return isDefinition(object) || isPolicyResource(object)
    ? object
    : stored(object, ALL_KINDS, environment.schemas, server, []);
}

function refuseSecret(resource: KubeObject): void {
  const { apiVersion, kind } = resource;
  if (apiVersion !== "v1" || kind !== "Secret") return;
  const problem = "a bundle never holds a Secret: keep it in the cluster, and look it up through a reader";
  throw new Error(describeNotice(noticeAbout(resource, "", problem)));
}
