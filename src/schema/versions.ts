import type { GroupVersionResource } from "../kube/objects.ts";

/** By the first label of each built-in group. Of two resources with one name, a client takes the earlier group's. */
const GROUP_ORDER = `apiregistration apps events authentication authorization autoscaling batch certificates networking
  policy rbac storage admissionregistration apiextensions scheduling coordination node discovery resource flowcontrol
  internal storagemigration`.split(/\s+/);
const STAGES = ["", "beta", "alpha"];

/** Sorts the preferred version first: v2, v1, v2beta1, v1beta2, v1beta1, v1alpha1, and then any other name. */
export function compareVersions(one: string, other: string): number {
  const [first, second] = [rankOf(one), rankOf(other)];
  return first.stage - second.stage || second.major - first.major || second.step - first.step || byText(one, other);
}

/** Sorts as discovery lists them: by the priority of their groups, then of their versions, then by name. */
export function compareResources<Kind extends GroupVersionResource & { custom: boolean }>(
  one: Kind,
  other: Kind,
): number {
  return (
    placeOf(one) - placeOf(other) ||
    byText(one.group, other.group) ||
    compareVersions(one.version, other.version) ||
    byText(one.resource, other.resource)
  );
}

function rankOf(version: string): { stage: number; major: number; step: number } {
  const [isKubeLike, major = 0, stage = "", step = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  return { stage: isKubeLike ? STAGES.indexOf(stage) : STAGES.length, major: Number(major), step: Number(step) };
}

function placeOf({ group, custom }: { group: string; custom: boolean }): number {
  if (group === "") return -1;
  const place = custom ? -1 : GROUP_ORDER.indexOf(group.split(".")[0] as string);
  return place < 0 ? GROUP_ORDER.length + Number(custom) : place;
}

function byText(one: string, other: string): number {
  return one < other ? -1 : Number(one > other);
}
