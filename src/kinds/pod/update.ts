// The few changes that a Pod's spec allows once it exists.

import type { Container, NodeSelectorTerm, PodSpec, Toleration } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { getKey } from "../../kube/json.ts";
import { changedFields, isUnchanged } from "../checks/changes.ts";
import type { Write } from "../strategy.ts";
import { checkFixedAnnotations } from "./annotations.ts";
import type { Pod } from "./basics.ts";
import { REQUIRED } from "./placement/affinity.ts";
import { changesQosClass } from "./qos.ts";

const WHAT_MAY_CHANGE =
  "an update may only change images, shorten activeDeadlineSeconds, add tolerations and lift gates";

export function checkPodUpdate(pod: Pod, old: Pod, errors: FieldErrors, { server }: Write<unknown>): void {
  checkFixedAnnotations(pod.metadata, old.metadata, errors);
  const { spec } = pod;
  // After any of these three faults, the server looks no further.
  for (const list of ["containers", "initContainers"] as const) {
    if (spec[list]?.length === old.spec[list]?.length) continue;
    errors.forbidden(`spec.${list}`, "an update cannot add or remove containers");
    return;
  }
  if (!checkDeadline(spec.activeDeadlineSeconds, old.spec.activeDeadlineSeconds, errors)) return;

  if (!server.gates.fixesQosClassInStatus && changesQosClass(spec, old, server)) {
    errors.invalid("metadata", undefined, "an update cannot change the Pod's quality of service class");
  }
  checkTolerationsAreKept(spec, old.spec, errors);
  checkNoGateIsAdded(spec, old.spec, errors);
  const isGated = old.spec.schedulingGates !== undefined;
  if (isGated) checkPlacementOnlyNarrows(spec, old.spec, errors);

  const changed = changedFields(fixedPart(spec, isGated), fixedPart(old.spec, isGated));
  // The server tells an empty affinity from none, unless the node affinity changes too.
  const isSamePlace = isUnchanged(spec.affinity?.nodeAffinity, old.spec.affinity?.nodeAffinity);
  if (changed.length === 0 && isSamePlace && !spec.affinity !== !old.spec.affinity) changed.push("affinity");
  if (changed.length > 0) errors.forbidden("spec", `${changed.join(", ")} changed, but ${WHAT_MAY_CHANGE}`);
}

/** The spec without its node selector and node affinity. */
export function withoutPlacement(spec: PodSpec): PodSpec {
  const { podAffinity, podAntiAffinity } = spec.affinity ?? {};
  return { ...spec, nodeSelector: undefined, affinity: { podAffinity, podAntiAffinity } };
}

function fixedPart(spec: PodSpec, isGated: boolean): PodSpec {
  const withoutImage = (container: Container): Container => ({ ...container, image: undefined });
  return {
    ...(isGated ? withoutPlacement(spec) : spec),
    containers: spec.containers?.map(withoutImage),
    initContainers: spec.initContainers?.map(withoutImage),
    activeDeadlineSeconds: undefined,
    schedulingGates: undefined,
    tolerations: undefined,
  };
}

/** Gives whether to go on. */
function checkDeadline(seconds: number | undefined, old: number | undefined, errors: FieldErrors): boolean {
  const step = "spec.activeDeadlineSeconds";
  if (seconds === undefined) {
    if (old !== undefined) errors.invalid(step, seconds, "a deadline cannot be removed");
    return true;
  }
  if (old !== undefined && seconds > old) errors.invalid(step, seconds, `a deadline cannot grow beyond the old ${old}`);
  return seconds >= 0 && seconds <= (old ?? 2 ** 31 - 1);
}

function checkTolerationsAreKept(spec: PodSpec, old: PodSpec, errors: FieldErrors): void {
  const identityOf = ({ key, operator, value, effect }: Toleration): string =>
    JSON.stringify([key, operator, value, effect]);
  const kept = new Set(spec.tolerations?.map(identityOf));
  if (old.tolerations?.some((toleration) => !kept.has(identityOf(toleration)))) {
    errors.forbidden("spec.tolerations", "existing tolerations must stay as they are, but for their tolerationSeconds");
  }
}

function checkNoGateIsAdded({ schedulingGates }: PodSpec, old: PodSpec, errors: FieldErrors): void {
  const added = new Map(schedulingGates?.map(({ name }, index) => [name, index]));
  for (const { name } of old.schedulingGates ?? []) added.delete(name);
  for (const [name, index] of added) {
    errors.forbidden(`spec.schedulingGates[${index}].name`, `an update can only remove gates, and "${name}" is new`);
  }
}

/** While a Pod is gated, an update may restrict further where it runs. */
function checkPlacementOnlyNarrows(spec: PodSpec, old: PodSpec, errors: FieldErrors): void {
  if (Object.entries(old.nodeSelector ?? {}).some(([key, value]) => getKey(spec.nodeSelector, key) !== value)) {
    errors.invalid("spec.nodeSelector", undefined, "labels can be added, but not changed or removed");
  }

  const oldTerms = old.affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms;
  if (!oldTerms?.length) return;
  const terms = spec.affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms;
  const step = `spec.affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms`;
  if (terms?.length !== oldTerms.length) errors.invalid(step, undefined, "terms cannot be added or removed");
  else {
    errors.each(step, terms, (term, _, index) => {
      if (!narrows(term, oldTerms[index] ?? {})) errors.invalid("", undefined, "requirements can only be appended");
    });
  }
}

function narrows(term: NodeSelectorTerm, old: NodeSelectorTerm): boolean {
  // An empty term matches no node, so any requirement would widen it.
  if (!old.matchExpressions && !old.matchFields) return isUnchanged(term, old);
  return (["matchExpressions", "matchFields"] as const).every((list) =>
    isUnchanged(term[list]?.slice(0, old[list]?.length ?? 0), old[list]),
  );
}
