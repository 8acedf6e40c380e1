import type { KubeObject } from "../../kube/objects.ts";
import { isDefinition } from "../../pipeline/load/resources.ts";
import { type RuntimeConfig, servedBy } from "../../release/served.ts";
import { createSchemas } from "../../schema/catalog.ts";
import type { SchemaPack } from "../../schema/pack.ts";
import { objectIn, objectsIn } from "./fields.ts";

/** A chart's `.Capabilities.APIVersions` on this cluster: each served version, alone and with each of its kinds. */
export function apisServedWith(
  pack: SchemaPack,
  runtimeConfig?: RuntimeConfig,
  resources: readonly object[] = [],
): string[] {
  const builtIn = createSchemas(pack).all().filter(servedBy(pack, runtimeConfig));
  const custom = (resources as KubeObject[]).filter(isDefinition).flatMap((crd) => {
    const { group, names, versions } = objectIn(crd.spec);
    return objectsIn(versions)
      .filter(({ served }) => served)
      .map(({ name }) => ({ apiVersion: `${group}/${name}`, kind: objectIn(names).kind }));
  });
  return [...new Set([...builtIn, ...custom].flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]))];
}
