import type { LabelSelector, LabelSelectorRequirement } from "../../schemas/types/meta-v1.ts";
import { type DeepReadonly, getKey } from "./json.ts";

export type Labels = { readonly [key: string]: string };
export type LabelTest = (labels: Labels | undefined) => boolean;
export type Selector = DeepReadonly<LabelSelector>;
export type Requirement = DeepReadonly<LabelSelectorRequirement>;

/** Every Namespace has this label, with its name. */
export const NAME_LABEL = "kubernetes.io/metadata.name";

export function requirementsOf(selector: Selector | undefined): Requirement[] {
  const equalities = Object.entries(selector?.matchLabels ?? {});
  return [
    ...equalities.map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...(selector?.matchExpressions ?? []),
  ];
}

export function selectsEverything(selector: Selector | undefined): boolean {
  return !selector?.matchExpressions?.length && Object.keys(selector?.matchLabels ?? {}).length === 0;
}

/** An absent or empty selector matches everything. Throws if a requirement is malformed. */
export function compileSelector(selector: Selector | undefined): LabelTest {
  const equalities = Object.entries(selector?.matchLabels ?? {});
  const tests = selector?.matchExpressions?.map(compileRequirement) ?? [];
  return (labels) =>
    equalities.every(([key, value]) => getKey(labels, key) === value) && tests.every((test) => test(labels));
}

function compileRequirement({ key, operator, values }: Requirement): LabelTest {
  const listed = new Set<string | undefined>(values);
  const fault = (problem: string): Error => new Error(`the selector's requirement on "${key}" ${problem}`);
  switch (operator) {
    case "In":
    case "NotIn":
      if (listed.size === 0) throw fault(`needs values for ${operator}`);
      return (labels) => listed.has(getKey(labels, key)) === (operator === "In");
    case "Exists":
    case "DoesNotExist":
      if (listed.size > 0) throw fault(`takes no values for ${operator}`);
      return (labels) => (getKey(labels, key) !== undefined) === (operator === "Exists");
    default:
      throw fault(`has the operator "${operator}": expected In, NotIn, Exists or DoesNotExist`);
  }
}

/** As `kubectl --selector` takes it, with the requirements in the order of their keys. */
export function formatSelector({ matchLabels = {}, matchExpressions = [] }: Selector = {}): string {
  const terms = Object.entries(matchLabels).map(([key, value]) => ({ key, text: `${key}=${value}` }));
  for (const { key, operator, values = [] } of matchExpressions) {
    if (operator === "Exists") terms.push({ key, text: key });
    else if (operator === "DoesNotExist") terms.push({ key, text: `!${key}` });
    else terms.push({ key, text: `${key} ${operator.toLowerCase()} (${values.toSorted().join(",")})` });
  }
  return terms
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ text }) => text)
    .join(",");
}
