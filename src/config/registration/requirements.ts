// Label selectors as lists of requirements, which can be joined, negated and compared.
import { compileSelector, type Requirement, requirementsOf, type Selector } from "../../kube/selector.ts";

/** All of them must hold. */
export type Requirements = readonly Requirement[];

/** No label can have this value, so it stands for any that a selector does not mention. */
export const OTHER_VALUE = "?";

const OPPOSITES: Record<string, string> = { In: "NotIn", NotIn: "In", Exists: "DoesNotExist", DoesNotExist: "Exists" };

/** In one spelling and order, so that equal selectors have equal text. */
export function normalised(selector: Selector | undefined): Requirements {
  const spelt = requirementsOf(selector).map(({ key, operator, values }) =>
    JSON.stringify({ key, operator, values: values?.length ? values.toSorted() : undefined }),
  );
  return [...new Set(spelt)].sort().map((text) => JSON.parse(text));
}

/** Whether some set of labels meets them all. */
export function canHold(requirements: Requirements): boolean {
  return requirements.every(({ key }) => {
    const own = requirements.filter((each) => each.key === key);
    const holds = compileSelector({ matchExpressions: own });
    const values = [OTHER_VALUE, ...own.flatMap((each) => each.values ?? [])];
    return holds(undefined) || values.some((value) => holds({ [key]: value }));
  });
}

export function implies(given: Requirements, wanted: Requirements): boolean {
  return wanted.every((one) => !canHold([...given.filter(({ key }) => key === one.key), negated(one)]));
}

/** Cuts `whole` into the part that meets `cut`, and parts that do not. No two overlap, and none is empty. */
export function split(whole: Requirements, cut: Requirements): { inside: Requirements; outside: Requirements[] } {
  let inside = whole;
  const outside: Requirements[] = [];
  for (const requirement of cut) {
    if (implies(inside, [requirement])) continue;
    outside.push([...inside, negated(requirement)]);
    inside = [...inside, requirement];
  }
  return { inside, outside };
}

/** Asks only that the labels exist, which many selectors then have in common. */
export function loosened(requirements: Requirements): Requirements {
  const needed = requirements.filter(({ operator }) => operator === "In" || operator === "Exists");
  return normalised({ matchExpressions: needed.map(({ key }) => ({ key, operator: "Exists" })) });
}

function negated(requirement: Requirement): Requirement {
  return { ...requirement, operator: OPPOSITES[requirement.operator] as string };
}
