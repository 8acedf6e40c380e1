// The objects named "exempt" and "catch-all", which see to it that every request has a place. Their specs are fixed.
import type { FlowSchemaSpec, PriorityLevelConfigurationSpec, Subject } from "../../../schemas/types/flowcontrol-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { isUnchanged } from "../checks/changes.ts";

const ALL = ["*"];

function everyRequestOf(...groups: string[]): FlowSchemaSpec["rules"] {
  return [
    {
      subjects: groups.map((name): Subject => ({ kind: "Group", group: { name } })),
      resourceRules: [{ verbs: ALL, apiGroups: ALL, resources: ALL, clusterScope: true, namespaces: ALL }],
      nonResourceRules: [{ verbs: ALL, nonResourceURLs: ALL }],
    },
  ];
}

export const MANDATORY_SCHEMAS = new Map<string, FlowSchemaSpec>([
  [
    "exempt",
    { priorityLevelConfiguration: { name: "exempt" }, matchingPrecedence: 1, rules: everyRequestOf("system:masters") },
  ],
  [
    "catch-all",
    {
      priorityLevelConfiguration: { name: "catch-all" },
      matchingPrecedence: 10_000,
      distinguisherMethod: { type: "ByUser" },
      rules: everyRequestOf("system:unauthenticated", "system:authenticated"),
    },
  ],
]);

/** Without `exempt`, which is free to change. */
export const MANDATORY_LEVELS = new Map<string, PriorityLevelConfigurationSpec>([
  ["exempt", { type: "Exempt" }],
  [
    "catch-all",
    {
      type: "Limited",
      limited: { nominalConcurrencyShares: 5, lendablePercent: 0, limitResponse: { type: "Reject" } },
    },
  ],
]);

export function checkMandatory<Spec>(spec: Spec, fixed: Spec | undefined, errors: FieldErrors): void {
  if (fixed && !isUnchanged(spec, fixed)) errors.invalid("spec", undefined, "the server fixes the spec of this name");
}
