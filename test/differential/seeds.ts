import { fitted, type Shape, shapeOfKind } from "./cases/shapes.ts";
import { readDocuments } from "./documents.ts";
import { edited, type Path } from "./edits.ts";
import { type Call, namespaceFor, rootOf } from "./server.ts";

/** A valid manifest, with what the server says of its kind. */
export interface Seed {
  object: any;
  shape: Shape;
  /** Empty for a cluster-scoped kind. */
  namespace: string;
  /** Of its collection. */
  path: string;
  /** False for a review. */
  isStored: boolean;
  /** The server made this object itself, and the manifest only names it. */
  isServersOwn: boolean;
  subResources: SubResource[];
  deleteOptions: Shape;
}

export interface SubResource {
  name: string;
  shape: Shape;
  /** The part of the body that it is for, and sound values for that part. */
  focus: Path;
  samples: unknown[];
  /** Set if it takes another kind than its parent's. */
  header?: { apiVersion: string; kind: string };
}

export const readManifests = (folder = "seeds") => readDocuments(folder);

/** The seeds of the kinds that this server serves. */
export async function loadSeeds(call: Call, kinds?: string[], folder?: string): Promise<Seed[]> {
  const manifests = readManifests(folder);
  const unknown = kinds?.find((kind) => !manifests.some((manifest) => manifest.kind === kind));
  if (unknown) throw new Error(`no manifest in test/differential/seeds has the kind "${unknown}"`);

  const documents = new Map();
  async function read(path: string) {
    if (!documents.has(path)) documents.set(path, (await call("GET", path)).body);
    return documents.get(path);
  }

  const samples = readDocuments("subresources");
  const seeds: Seed[] = [];
  for (const manifest of manifests.filter(({ kind }) => kinds?.includes(kind) ?? true)) {
    const { apiVersion, kind } = manifest;
    const root = rootOf(apiVersion);
    const { resources = [] } = await read(root);
    const resource = resources.find((each) => each.kind === kind && !each.name.includes("/"));
    if (!resource) continue;

    const openApi = await read(`/openapi/v3${root}`);
    const shape = shapeOfKind(openApi, apiVersion, kind);
    const namespace = resource.namespaced ? namespaceFor(kind) : "";
    const path = `${root}${namespace && `/namespaces/${namespace}`}/${resource.name}`;
    const isStored = resource.verbs.includes("get");
    const isServersOwn = isStored && (await call("GET", `${path}/${manifest.metadata.name}`)).status === 200;
    const isServed = (name) => resources.some((each) => each.name === `${resource.name}/${name}`);
    const subResources = samples
      .filter((sample) => sample.of.includes(kind) && isServed(sample.subResource))
      .map((sample) => subResourceOf(sample, sample.header ? shapeOfHeader(openApi, sample.header) : shape));
    const deleteOptions = isStored ? shapeOfKind(openApi, "v1", "DeleteOptions") : undefined;
    const object = fitted(manifest, shape);
    seeds.push({ object, shape, namespace, path, isStored, isServersOwn, subResources, deleteOptions });
  }
  return seeds;
}

const shapeOfHeader = (openApi, { apiVersion, kind }) => shapeOfKind(openApi, apiVersion, kind);

function subResourceOf({ subResource: name, focus: dotted, samples = [], header }, shape: Shape): SubResource {
  const focus = dotted.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const focused = focus.reduce((parent, step) => parent.item ?? parent.fields[step], shape);
  return { name, shape, focus, samples: samples.map((sample) => fitted(sample, focused)), header };
}

/** Every sound object, for the edits to borrow values from. */
export function lendersOf(seeds: Seed[]): { object: object; shape: Shape }[] {
  const sampled = ({ object, subResources }: Seed) =>
    subResources.flatMap(({ shape, focus, samples, header }) =>
      samples.map((value) => ({ object: edited(header ?? object, [{ path: focus, value }]), shape })),
    );
  return [...seeds, ...seeds.flatMap(sampled)];
}
