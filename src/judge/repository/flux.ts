import type { JsonObject } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { objectIn, objectsIn, textIn, textsIn } from "./fields.ts";
import type { Target } from "./target.ts";

export const FLUX_GROUPS = [
  "kustomize.toolkit.fluxcd.io",
  "helm.toolkit.fluxcd.io",
  "source.toolkit.fluxcd.io",
  "source.extensions.fluxcd.io",
];

/** What a Kustomization, or a HelmRelease of a chart in Git, deploys. `others` may hold its source, nearest first. */
export function fluxTargets(object: KubeObject, others: readonly KubeObject[]): Target[] {
  const { apiVersion, kind } = object;
  if (kind === "Kustomization" && apiVersion.startsWith("kustomize.toolkit.")) return ofKustomization(object, others);
  return kind === "HelmRelease" && apiVersion.startsWith("helm.toolkit.") ? ofRelease(object, others) : [];
}

function ofKustomization(object: KubeObject, others: readonly KubeObject[]): Target[] {
  const spec = objectIn(object.spec);
  const source = sourceOf(objectIn(spec.sourceRef), textIn(spec.path) ?? ".", others);
  if (!source) return [];
  const { targetNamespace: namespace, namePrefix, nameSuffix, patches, images, components, postBuild } = spec;
  const { labels, annotations: commonAnnotations } = objectIn(spec.commonMetadata);
  const overlay = { namespace, namePrefix, nameSuffix, patches, images, components, commonAnnotations };
  const { substitute, substituteFrom } = objectIn(postBuild);
  const variables = {
    given: objectIn(substitute),
    namespace: textIn(object.metadata.namespace),
    sources: objectsIn(substituteFrom).map(({ kind, name }) => ({ kind: String(kind), name: String(name) })),
  };
  const substitutes = variables.sources.length > 0 || Object.keys(variables.given).length > 0;
  return [
    {
      ...source,
      tool: "kustomize",
      via: "server-side",
      recreates: spec.force === true,
      overlay: { ...overlay, labels: labels && [{ pairs: labels }] },
      ...(substitutes && { variables, placeholders: "unknown" }),
    },
  ];
}

function ofRelease({ metadata, spec: written }: KubeObject, others: readonly KubeObject[]): Target[] {
  const spec = objectIn(written);
  const chart = objectIn(objectIn(spec.chart).spec);
  const reference = objectIn(chart.sourceRef);
  // Without the values that are in the cluster, what the chart renders would be a guess.
  if (reference.kind !== "GitRepository" || objectsIn(spec.valuesFrom).length > 0) return [];
  const source = sourceOf(reference, textIn(chart.chart) ?? ".", others);
  const target = textIn(spec.targetNamespace);
  const release = {
    name: textIn(spec.releaseName) ?? (target ? `${target}-${metadata.name}` : metadata.name),
    valueFiles: textsIn(chart.valuesFiles).map((file) => `/${file}`),
    ignoresMissingFiles: chart.ignoreMissingValuesFiles === true,
    values: stringifyJson(objectIn(spec.values)),
  };
  const namespace = target ?? textIn(metadata.namespace);
  return source ? [{ ...source, tool: "helm", via: "helm", namespace, release }] : [];
}

function sourceOf(
  { kind, name }: JsonObject,
  path: string,
  others: readonly KubeObject[],
): Pick<Target, "path" | "repository"> | undefined {
  if (kind === "ExternalArtifact") return copiedFrom(String(name), path, others);
  const source = others.find((other) => other.kind === kind && other.metadata.name === name);
  const repository = kind === "GitRepository" ? textIn(objectIn(source?.spec).url) : undefined;
  // Every repository has a root, so that alone is no sign that this one is meant. `flux bootstrap` gives this name.
  const isRoot = /^[./]*$/.test(path);
  return isRoot && name !== "flux-system" ? undefined : { path, repository };
}

/** An ArtifactGenerator copies folders of a repository into an artifact, under other names. */
function copiedFrom(artifact: string, path: string, others: readonly KubeObject[]): { path: string } | undefined {
  const wanted = `${path.replace(/^\.?\/|^\.$/, "").replace(/\/$/, "")}/`;
  const copies = others
    .flatMap(({ kind, spec }) => (kind === "ArtifactGenerator" ? objectsIn(objectIn(spec).artifacts) : []))
    .filter(({ name }) => name === artifact)
    .flatMap(({ copy }) => objectsIn(copy));
  for (const copy of copies) {
    const [, from] = /^@[^/]+\/(.*)\*\*$/.exec(String(copy.from)) ?? [];
    const [, to] = /^@artifact\/(.*)$/.exec(String(copy.to)) ?? [];
    if (from !== undefined && to !== undefined && wanted.startsWith(to))
      return { path: from + wanted.slice(to.length) };
  }
  return undefined;
}
