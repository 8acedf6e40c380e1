import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { failure } from "../../kube/status.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkRequiredEnum } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

const HIGHEST_USER_PRIORITY = 1_000_000_000;
const SYSTEM_CLASSES = new Map([
  ["system-node-critical", 2_000_001_000],
  ["system-cluster-critical", 2_000_000_000],
]);

export const priorityClass = defineKind<Kinds["scheduling.k8s.io/v1/PriorityClass"]>({
  name: dnsSubdomainFault,
  // It starts at 1, and nothing raises it.
  generation: () => undefined,

  defaults(object) {
    object.preemptionPolicy ??= "PreemptLowerPriority";
  },

  check({ metadata: { name }, value, globalDefault, preemptionPolicy }, errors, { old }) {
    if (old) return;
    if (!name?.startsWith("system-")) {
      if (value > HIGHEST_USER_PRIORITY) errors.forbidden("value", `expected at most ${HIGHEST_USER_PRIORITY}`);
    } else if (globalDefault || SYSTEM_CLASSES.get(name) !== value) {
      errors.forbidden("metadata.name", 'the prefix "system-" is kept for Kubernetes\' own classes');
    }
    checkRequiredEnum("preemptionPolicy", preemptionPolicy, ["PreemptLowerPriority", "Never"], errors);
  },

  checkUpdate({ value, preemptionPolicy }, old, errors) {
    if (value !== old.value) errors.forbidden("value", "field is immutable: to change it, create the class anew");
    checkImmutable("preemptionPolicy", preemptionPolicy, old.preemptionPolicy, errors);
  },

  checkDeletion({ metadata: { name = "" } }) {
    if (!SYSTEM_CLASSES.has(name)) return undefined;
    const details = { name, group: "scheduling.k8s.io", kind: "priorityclasses" };
    return failure(403, `the PriorityClass "${name}" is Kubernetes' own, and cannot be deleted`, details);
  },
});
