import type { JsonObject } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { objectIn, objectsIn, textIn, textsIn } from "./fields.ts";
import type { Release, Target } from "./target.ts";
import type { Via } from "./unit.ts";

export const ARGO_GROUP = "argoproj.io";

/** The folders that an Application deploys. A chart from a registry is none. */
export function argoTargets({ apiVersion, kind, metadata, spec: written }: KubeObject): Target[] {
  if (kind !== "Application" || !apiVersion.startsWith(`${ARGO_GROUP}/`)) return [];
  const spec = objectIn(written);
  const options = textsIn(objectIn(spec.syncPolicy).syncOptions);
  return objectsIn(spec.sources ?? [spec.source]).flatMap((source): Target[] => {
    const path = textIn(source.path);
    if (!path || source.chart) return [];
    const { recurse, include, exclude } = objectIn(source.directory);
    return [
      {
        path,
        repository: textIn(source.repoURL),
        tool: source.plugin ? "plugin" : "detected",
        namespace: textIn(objectIn(spec.destination).namespace),
        via: viaOfSync(options) ?? "apply",
        overlay: overlayOf(objectIn(source.kustomize)),
        release: releaseOf(objectIn(source.helm), metadata.name),
        directory: { recurses: recurse === true, include: textIn(include), exclude: textIn(exclude) },
      },
    ];
  });
}

/** What the sync options of an Application, or of one object, choose. */
export function viaOfSync(options: readonly string[]): Via | undefined {
  if (options.includes("Replace=true")) return "create";
  return options.includes("ServerSideApply=true") ? "server-side" : undefined;
}

function overlayOf(kustomize: JsonObject): JsonObject {
  const { namespace, namePrefix, nameSuffix, commonLabels, commonAnnotations, patches, components } = kustomize;
  const labels = commonLabels && [{ pairs: commonLabels, includeSelectors: kustomize.labelWithoutSelector !== true }];
  const replicas = objectsIn(kustomize.replicas).map(({ name, count }) => ({ name, count: Number(count) }));
  const images = textsIn(kustomize.images).map(imageOf);
  return { namespace, namePrefix, nameSuffix, labels, commonAnnotations, patches, components, replicas, images };
}

/** From `[old=]name[:tag][@digest]`. */
function imageOf(text: string): JsonObject {
  const [, old, name, newTag, digest] = /^(?:([^=]*)=)?(.*?)(?::([^/:@]*))?(?:@(.*))?$/s.exec(text) ?? [];
  return { name: old ?? name, newName: old && name, newTag, digest };
}

function releaseOf(helm: JsonObject, application: string | undefined): Release {
  return {
    name: textIn(helm.releaseName) ?? application,
    // `$values/` is the root of another source, which is nearly always the repository that holds the Application.
    valueFiles: textsIn(helm.valueFiles).map((file) => file.replace(/^\$[^/]+/, "")),
    ignoresMissingFiles: helm.ignoreMissingValueFiles === true,
    values: helm.valuesObject ? stringifyJson(helm.valuesObject) : textIn(helm.values),
    parameters: objectsIn(helm.parameters).map(({ name, value = "", forceString }) => ({
      name: String(name),
      value: String(value),
      isText: forceString === true,
    })),
    skipsDefinitions: helm.skipCrds === true,
  };
}
