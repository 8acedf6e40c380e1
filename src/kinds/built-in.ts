import { copy } from "../kube/json.ts";
import { pathSegmentFault } from "../kube/names.ts";
import { defineKind } from "./define-kind.ts";
import type { KindRules } from "./kind.ts";

/** By `apiVersion/Kind`, or `apiVersion/Kind/subresource`. */
const RULES: Record<string, KindRules> = {
  // Workloads
  // Everything else
};

const metadataOnly = defineKind({ name: pathSegmentFault, allowsBareFinalizers: true });

const statusOnly = defineKind({
  name: pathSegmentFault,
  allowsBareFinalizers: true,
  prepare(object, { old }) {
    if (old?.spec) object.spec = copy(old.spec);
  },
});

/** A kind without rules of its own is held only to what every object's metadata must satisfy. */
export function builtInRules(apiVersion: string, kind: string, subResource = ""): KindRules {
  const rules = RULES[`${apiVersion}/${kind}`] ?? metadataOnly;
  if (!subResource) return rules;
  const own = RULES[`${apiVersion}/${kind}/${subResource}`] ?? (subResource === "status" ? statusOnly : metadataOnly);
  return { ...own, defaults: rules.defaults };
}
