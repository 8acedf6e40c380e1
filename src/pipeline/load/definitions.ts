import { equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { createSchemas } from "../../schema/catalog.ts";
import type { SchemaPack } from "../../schema/pack.ts";
import type { Schemas } from "../../schema/schemas.ts";
import { areSame } from "./compile-cache.ts";

/** The kinds of a pack, and of the CRDs that were loaded beside it. */
export interface Definitions {
  readonly crds: readonly KubeObject[];
  readonly schemas: Schemas;
}

/** CRDs are too large to copy, so they are read in place and known by identity. One that is read anew is compared. */
export async function loadDefinitions(
  pack: SchemaPack,
  given: readonly KubeObject[],
  earlier: Definitions | undefined,
  tryRules: typeof tryDefinedRules,
): Promise<Definitions> {
  if (earlier && areSame(earlier.crds, given)) return earlier;
  const namesakes = new Map(earlier?.crds.map((crd) => [crd.metadata.name, crd]));
  const crds = given.map((crd) => {
    const namesake = namesakes.get(crd.metadata.name);
    return namesake && equal(namesake.spec, crd.spec) ? namesake : crd;
  });
  if (earlier && areSame(earlier.crds, crds)) return earlier;

  const schemas = createSchemas(pack, crds);
  const fresh = crds.filter((crd) => namesakes.get(crd.metadata.name) !== crd);
  if (fresh.length > 0) await tryRules(fresh, schemas);
  return { crds, schemas };
}

/** Throws a ResourceError for the first CEL rule of these CRDs that is broken. */
export async function tryDefinedRules(crds: readonly KubeObject[], schemas: Schemas): Promise<void> {
  const { loadRules } = await import("../../kinds/custom/rules/load.ts");
  for (const crd of crds) loadRules(crd, schemas);
}
