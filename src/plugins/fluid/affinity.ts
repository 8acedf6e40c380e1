import type {
  NodeAffinity,
  NodeSelectorRequirement,
  NodeSelectorTerm,
  PodSpec,
  PreferredSchedulingTerm,
} from "../../../schemas/types/core-v1.ts";
import { copy, equal, getKey } from "../../kube/json.ts";
import type { Labels } from "../../kube/selector.ts";
import type { DatasetClaim, PodContext } from "./datasets.ts";

const FULL_WEIGHT = 100;
const WIDER_LOCALITIES = { "topology.kubernetes.io/zone": 50, "topology.kubernetes.io/region": 20 };

/** Leaves the nodes that hold caches to the Pods that read them. */
export function preferNodesWithoutCache(spec: PodSpec): void {
  prefer(spec, [preference(FULL_WEIGHT, { key: "fluid.io/dataset-num", operator: "DoesNotExist" })]);
}

export function requireNodesWithFuse(spec: PodSpec, claims: readonly DatasetClaim[]): void {
  for (const claim of claims) {
    const selector = fuseNodeSelector(claim) ?? {};
    for (const key of Object.keys(selector).sort()) demand(spec, labelled(key, selector[key] as string));
  }
}

function fuseNodeSelector({ type, runtime: { spec } }: DatasetClaim): Labels | undefined {
  if (type === "vineyard") return undefined;
  return (type === "cache" ? spec?.client : spec?.fuse)?.nodeSelector;
}

/** Draws the Pod to its datasets' caches, unless it chooses a node, zone or region for itself. */
export function followCaches(
  { object: { metadata, spec }, request }: PodContext,
  claims: readonly DatasetClaim[],
): void {
  if (keysChosenBy(spec).some((key) => key === "fluid.io/node" || getKey(WIDER_LOCALITIES, key))) return;
  const preferences: PreferredSchedulingTerm[] = [];
  for (const claim of claims) {
    const hasCache = labelled(cacheLabel(request.namespace, claim), "true");
    if (metadata.labels?.[`fluid.io/dataset.${claim.claim}.sched`] === "required") demand(spec, hasCache);
    else preferences.push(preference(FULL_WEIGHT, hasCache), ...nearCache(claim));
  }
  prefer(spec, preferences);
}

function keysChosenBy({ nodeSelector, affinity }: PodSpec): string[] {
  const preferred = affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const terms = [...requiredTerms(affinity?.nodeAffinity), ...preferred.map((term) => term.preference)];
  return [...Object.keys(nodeSelector ?? {}), ...expressionsOf(terms).map(({ key }) => key)];
}

/** The label that Fluid puts on the nodes that cache a dataset. */
function cacheLabel(namespace: string, { dataset, datasetUid }: DatasetClaim): string {
  const label = `fluid.io/s-${namespace}-${dataset}`;
  return label.length >= 63 && datasetUid ? `fluid.io/s-${datasetUid}` : label;
}

function nearCache({ runtime }: DatasetClaim): PreferredSchedulingTerm[] {
  const terms = requiredTerms(copy(runtime.status?.cacheAffinity as NodeAffinity | undefined));
  return expressionsOf(terms).flatMap((expression) => {
    const weight = getKey(WIDER_LOCALITIES, expression.key);
    return weight ? [preference(weight, expression)] : [];
  });
}

/** Terms are alternatives, so each of them gains the expression. An empty one matches no node, and is dropped. */
function demand(spec: PodSpec, expression: NodeSelectorRequirement): void {
  const affinity = nodeAffinityOf(spec);
  const existing = requiredTerms(affinity).filter((term) => term.matchExpressions?.length || term.matchFields?.length);
  const nodeSelectorTerms = existing.length > 0 ? existing : [{}];
  for (const term of nodeSelectorTerms) {
    const expressions = (term.matchExpressions ??= []);
    if (!expressions.some((each) => equal(each, expression))) expressions.push(copy(expression));
  }
  affinity.requiredDuringSchedulingIgnoredDuringExecution = { nodeSelectorTerms };
}

/** Skips what the Pod has already, so that a second pass adds nothing. */
function prefer(spec: PodSpec, terms: readonly PreferredSchedulingTerm[]): void {
  if (terms.length === 0) return;
  const existing = (nodeAffinityOf(spec).preferredDuringSchedulingIgnoredDuringExecution ??= []);
  existing.push(...terms.filter((term) => !existing.some((each) => equal(each, term))));
}

function nodeAffinityOf(spec: PodSpec): NodeAffinity {
  return ((spec.affinity ??= {}).nodeAffinity ??= {});
}

function requiredTerms(affinity: NodeAffinity | undefined): NodeSelectorTerm[] {
  return affinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
}

function expressionsOf(terms: readonly NodeSelectorTerm[]): NodeSelectorRequirement[] {
  return terms.flatMap((term) => term?.matchExpressions ?? []);
}

function labelled(key: string, value: string): NodeSelectorRequirement {
  return { key, operator: "In", values: [value] };
}

function preference(weight: number, expression: NodeSelectorRequirement): PreferredSchedulingTerm {
  return { weight, preference: { matchExpressions: [expression] } };
}
