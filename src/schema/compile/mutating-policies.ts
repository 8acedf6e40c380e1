import { createSchemas } from "../catalog.ts";
import type { SchemaPack } from "../pack.ts";
import { openApiDocument } from "../publish/open-api.ts";
import { type FactsOf, factsIn } from "./go-fields.ts";
import { type NamedType, type OpenApiDocument, type ServedKind, servedKinds } from "./served-kinds.ts";

/** Built-in kinds, with all that it takes to compile them. */
export interface Described {
  readonly kinds: readonly ServedKind[];
  readonly types: Readonly<Record<string, NamedType>>;
  readonly factsOf: FactsOf;
}

const STABLE = "admissionregistration.k8s.io/v1";
const VERSIONS = [STABLE, `${STABLE}beta1`, `${STABLE}alpha1`];
const KINDS = ["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"];

/** Postern runs mutating policies for clusters that cannot, so every pack knows them, in each of their versions. */
export function withMutatingPolicies(own: Described, donor: SchemaPack): Described {
  const hasPolicies = own.kinds.some(({ kind }) => KINDS.includes(kind));
  const source = hasPolicies ? own : policiesIn(donor);
  const added = KINDS.flatMap((name) => {
    const inVersion = (kinds: Described["kinds"], version: string): ServedKind[] =>
      kinds.filter(({ apiVersion, kind }) => apiVersion === version && kind === name);
    const [stablest] = VERSIONS.flatMap((version) => inVersion(source.kinds, version));
    const traits = {
      verbs: undefined,
      categories: ["api-extensions"],
      offByDefault: true,
      deprecation: undefined,
    } as const;
    const missing = VERSIONS.filter((version) => inVersion(own.kinds, version).length === 0);
    return stablest ? missing.map((apiVersion) => ({ ...stablest, ...traits, apiVersion })) : [];
  });
  return {
    kinds: [...own.kinds, ...added],
    types: { ...source.types, ...own.types },
    factsOf: (owner, name) => (owner in own.types ? own : source).factsOf(owner, name),
  };
}

function policiesIn(pack: SchemaPack): Described {
  const document = openApiDocument(createSchemas(pack), STABLE, ({ kind }) => KINDS.includes(kind)) as OpenApiDocument;
  return { kinds: servedKinds(document), types: document.components?.schemas ?? {}, factsOf: factsIn(pack) };
}
