import type { KubeObject } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly lastTransitionTime?: string;
  readonly [field: string]: unknown;
}

export function conditionOf(object: object, type: string): Condition | undefined {
  return conditionsOf(object).find((each) => each.type === type);
}

export function hasCondition(object: object, type: string): boolean {
  return conditionOf(object, type)?.status === "True";
}

/** Adds or replaces a condition in a new `status`. Its time moves only if its own status does. */
export function setCondition(object: KubeObject | { status?: unknown }, condition: Condition, now: Date): void {
  const old = conditionOf(object, condition.type);
  const lastTransitionTime = old?.status === condition.status ? old.lastTransitionTime : timestampOf(now);
  const next = { ...condition, lastTransitionTime };
  const conditions = old
    ? conditionsOf(object).map((each) => (each === old ? next : each))
    : [...conditionsOf(object), next];
  object.status = { ...(object.status as object), conditions };
}

function conditionsOf(object: object): readonly Condition[] {
  return (object as { status?: { conditions?: Condition[] | null } }).status?.conditions ?? [];
}
