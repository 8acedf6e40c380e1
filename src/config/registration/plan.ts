// Divides what the loaded hooks need among webhooks. A call runs the whole chain, in order, so the webhooks must not
// overlap: each takes what no earlier one does, and those that fail closed come first.
import type { ResourceRule } from "../../pipeline/plugin.ts";
import { allOf, anyOf, HAS_NAMESPACE, objectTest, ruleTest, versionTest } from "./conditions.ts";
import { canHold, implies, loosened, type Requirements, split } from "./requirements.ts";
import { narrowed, ruleCovers } from "./resource-rules.ts";

/** Some requests that a hook must see, and what becomes of them while Postern is down. */
export interface Need {
  readonly failurePolicy: "Fail" | "Ignore";
  readonly namespaces: Requirements;
  readonly objects: Requirements;
  readonly rule: ResourceRule;
  /** Whether the rule may take requests that no namespaceSelector applies to. */
  readonly reachesCluster: boolean;
}

/** One webhook. */
export interface Part extends Omit<Need, "rule" | "reachesCluster"> {
  readonly rules: ResourceRule[];
  /** CEL that must hold too, by its name. */
  readonly conditions: { readonly [name: string]: string };
}

/** Needs with one failure policy and one namespace selector. */
type Group = [Need, ...Need[]];

/** Some of a group's namespaces, and the needs that earlier webhooks meet there. */
interface Piece {
  readonly namespaces: Requirements;
  readonly met: readonly Need[];
}

const MOST_PARTS = 64;
const MOST_CEL_CHARACTERS = 64_000;

/** Each asks for more than the one before, in fewer webhooks and less CEL. */
const WIDENINGS: ((need: Need) => Need)[] = [
  (need) => need,
  (need) => ({ ...need, namespaces: loosened(need.namespaces), objects: loosened(need.objects) }),
  (need) => ({ ...need, namespaces: [], objects: [] }),
];

/** The narrowest set of webhooks that stays small enough for an API server to hold and evaluate. */
export function plan(needs: readonly Need[]): Part[] {
  for (const widen of WIDENINGS) {
    const parts = partsFor(groupsOf(needs.map(widen)));
    if (parts && parts.flatMap(({ conditions }) => Object.values(conditions)).join().length <= MOST_CEL_CHARACTERS) {
      return parts;
    }
  }
  const failurePolicy = needs.some((need) => need.failurePolicy === "Fail") ? "Fail" : "Ignore";
  return [{ failurePolicy, namespaces: [], objects: [], rules: rulesOf(needs), conditions: {} }];
}

export function rulesOf(needs: readonly Need[]): ResourceRule[] {
  return [...new Map(needs.map(({ rule }) => [JSON.stringify(rule), rule])).values()];
}

/** Without the needs that others meet, and in an order that every replica agrees on. */
function groupsOf(needs: readonly Need[]): Group[] {
  const groupKey = ({ failurePolicy, namespaces }: Need): string =>
    JSON.stringify([failurePolicy, namespaces.length, namespaces]);
  const byText = new Map(needs.map((need) => [groupKey(need) + JSON.stringify([need.objects, need.rule]), need]));
  const meets = (outer: Need, inner: Need): boolean =>
    (outer.failurePolicy === "Fail" || inner.failurePolicy === "Ignore") &&
    takesAllOf(outer, inner) &&
    implies(inner.namespaces, outer.namespaces);

  let kept: Need[] = [];
  for (const [, need] of [...byText].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (kept.some((other) => meets(other, need))) continue;
    kept = [...kept.filter((other) => !meets(need, other)), need];
  }
  const groups = new Map<string, Group>();
  for (const need of kept) groups.set(groupKey(need), [...(groups.get(groupKey(need)) ?? []), need] as Group);
  return [...groups.values()];
}

/** Whatever the namespace. */
function takesAllOf(outer: Need, inner: Need): boolean {
  return ruleCovers(outer.rule, inner.rule) && implies(inner.objects, outer.objects);
}

/** `undefined` if there would be too many. */
function partsFor(groups: readonly Group[]): Part[] | undefined {
  const parts: Part[] = [];
  for (const [index, group] of groups.entries()) {
    const overlapping = groups
      .slice(0, index)
      .map((earlier) => earlier.filter(({ rule }) => group.some((need) => narrowed(rule, need.rule))))
      .filter((earlier): earlier is Group => earlier.length > 0);
    let pieces: Piece[] = [{ namespaces: group[0].namespaces, met: [] }];
    for (const earlier of overlapping) {
      pieces = pieces.flatMap((piece) => cut(piece, earlier)).filter(({ met }) => unmet(group, met).length > 0);
      if (pieces.length > MOST_PARTS) return undefined;
    }

    // Namespace selectors cannot keep webhooks apart for a cluster-scoped object, so those get one of their own.
    const inCluster = group.filter((need) => need.reachesCluster);
    if (inCluster.length > 0 && overlapping.some(([{ namespaces }]) => namespaces.length > 0)) {
      parts.push(...pieces.flatMap((piece) => partOf(group, piece, { namespaced: HAS_NAMESPACE })));
      const whole = { namespaces: [], met: overlapping.flat() };
      parts.push(...partOf(inCluster, whole, { "cluster-scoped": `!${HAS_NAMESPACE}` }));
    } else parts.push(...pieces.flatMap((piece) => partOf(group, piece)));
    if (parts.length > MOST_PARTS) return undefined;
  }
  return parts;
}

function cut(piece: Piece, earlier: Group): Piece[] {
  const [{ namespaces }] = earlier;
  if (!canHold([...piece.namespaces, ...namespaces])) return [piece];
  const { inside, outside } = split(piece.namespaces, namespaces);
  return [
    { namespaces: inside, met: [...piece.met, ...earlier] },
    ...outside.map((rest) => ({ namespaces: rest, met: piece.met })),
  ];
}

function unmet(needs: readonly Need[], met: readonly Need[]): Need[] {
  return needs.filter((need) => !met.some((other) => takesAllOf(other, need)));
}

function partOf(group: readonly Need[], { namespaces, met }: Piece, given: Part["conditions"] = {}): Part[] {
  const needs = unmet(group, met);
  const [first] = needs;
  if (!first) return [];
  const rules = rulesOf(needs);
  // A rule that takes all that the webhook does needs no test.
  const testOf = ({ rule, objects }: Need, ...more: string[]): string =>
    allOf([...(rules.every((own) => ruleCovers(rule, own)) ? [] : [ruleTest(rule), ...more]), objectTest(objects)]);

  const conditions = { ...given };
  const selectsAlike = new Set(needs.map(({ objects }) => JSON.stringify(objects))).size === 1;
  if (!selectsAlike) conditions.selected = anyOf(needs.map((need) => testOf(need)));
  if (met.length > 0)
    conditions["not-sent-yet"] = `!(${anyOf(met.map((need) => testOf(need, versionTest(need.rule))))})`;
  const objects = selectsAlike ? first.objects : [];
  return [{ failurePolicy: first.failurePolicy, namespaces, objects, rules, conditions }];
}
