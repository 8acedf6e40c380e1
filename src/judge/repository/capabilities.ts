// A chart's `.Capabilities.APIVersions`: each served version, alone and with each of its kinds.
import type { KubeObject } from "../../kube/objects.ts";
import { isDefinition } from "../../pipeline/load/resources.ts";
import { type RuntimeConfig, servedBy } from "../../release/served.ts";
import { createSchemas } from "../../schema/catalog.ts";
import type { SchemaPack } from "../../schema/pack.ts";
import { objectIn, objectsIn } from "./fields.ts";
import { type Part, search } from "./unit.ts";

// A CRD among the inputs is yet to be judged, and Helm reads each of these as a line of CSV.
const API = /^[\w.-]{1,253}(?:\/[\w-]{1,63}){1,2}$/;

export function apisServedWith(
  pack: SchemaPack,
  runtimeConfig?: RuntimeConfig,
  resources: readonly object[] = [],
): string[] {
  const builtIn = createSchemas(pack).all().filter(servedBy(pack, runtimeConfig));
  return [
    ...builtIn.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]),
    ...(resources as KubeObject[]).flatMap(apisOf),
  ];
}

export function* apisDefinedIn(parts: readonly Part[]): Generator<string> {
  for (const { object } of search(parts, new Set(["CustomResourceDefinition"]))) yield* apisOf(object);
}

function apisOf(object: KubeObject): string[] {
  const { group, names, versions } = objectIn(isDefinition(object) ? object.spec : undefined);
  return objectsIn(versions)
    .filter(({ served }) => served)
    .flatMap(({ name }) => [
      [group, name],
      [group, name, objectIn(names).kind],
    ])
    .flatMap((parts) => (parts.every((part) => typeof part === "string") ? parts.join("/") : []))
    .filter((api) => API.test(api));
}
