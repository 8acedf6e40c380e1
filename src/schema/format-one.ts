import { PACK_FORMAT, type PackedKind, type PackedNode, type PackedSubResource, type SchemaPack } from "./pack.ts";

/** What release 0.1.0 compiled. */
export interface FormatOnePack extends Omit<SchemaPack, "format" | "kinds" | "meta" | "nodes"> {
  readonly format: 1;
  readonly kinds: readonly (Omit<PackedKind, "subResources"> & { readonly subResources?: readonly string[] })[];
  readonly nodes: readonly PackedNode[];
  readonly objectMeta: number;
}

const SUBRESOURCES: readonly PackedSubResource[] = [
  { name: "binding", verbs: ["create"], kind: "v1/Binding" },
  { name: "eviction", verbs: ["create"], kind: "policy/v1/Eviction" },
  { name: "finalize", verbs: ["update"] },
  { name: "scale", kind: "autoscaling/v1/Scale" },
  { name: "token", verbs: ["create"], kind: "authentication.k8s.io/v1/TokenRequest" },
];

/** The patch strategies that format 1 left out. Its types have no names, so each is known by another of its fields. */
const STRATEGIES: readonly { field: string; beside: string; trait: Partial<PackedNode> }[] = [
  { field: "strategy", beside: "progressDeadlineSeconds", trait: { retainsKeys: true } },
  { field: "volumes", beside: "containers", trait: { retainsKeys: true } },
  { field: "resourceClaims", beside: "containers", trait: { retainsKeys: true } },
  { field: "resourceClaimStatuses", beside: "podIP", trait: { retainsKeys: true } },
  { field: "selector", beside: "minAvailable", trait: { replacesOnPatch: true } },
];

/** Every kind stays served. Short names and protobuf's numbers cannot be recovered. */
export function fromFormatOne({ objectMeta, ...pack }: FormatOnePack): SchemaPack {
  const kinds = pack.kinds.map(({ subResources, ...kind }) => ({
    ...kind,
    verbs: /(?:Review|^Binding)$/.test(kind.kind) ? ["create"] : undefined,
    subResources: subResources?.map((name) => SUBRESOURCES.find((known) => known.name === name) ?? { name }),
  }));
  return { ...pack, format: PACK_FORMAT, meta: { ObjectMeta: objectMeta }, kinds, nodes: withStrategies(pack.nodes) };
}

function withStrategies(original: readonly PackedNode[]): PackedNode[] {
  const nodes = [...original];
  for (const index of original.keys()) {
    for (const { field, beside, trait } of STRATEGIES) {
      const owner = nodes[index] as PackedNode;
      const node = nodes[owner.properties?.[field] ?? -1];
      if (!node || owner.properties?.[beside] === undefined) continue;
      // Other fields may share the node, so this one gets a copy.
      nodes[index] = { ...owner, properties: { ...owner.properties, [field]: nodes.length } };
      nodes.push({ ...node, ...trait });
    }
  }
  return nodes;
}
