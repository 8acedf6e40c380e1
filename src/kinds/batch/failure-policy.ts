import type {
  JobSpec,
  PodFailurePolicyOnExitCodesRequirement,
  PodFailurePolicyOnPodConditionsPattern,
} from "../../../schemas/types/batch-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import { checkName, checkRequiredEnum, isRepeat } from "../checks/values.ts";

const ACTIONS = ["Count", "FailIndex", "FailJob", "Ignore"];
const MAX_RULES = 20;
const MAX_PATTERNS = 20;
const MAX_EXIT_CODES = 255;

export function defaultFailurePolicy({ podFailurePolicy }: JobSpec): void {
  for (const { onPodConditions } of podFailurePolicy?.rules ?? []) {
    for (const pattern of onPodConditions ?? []) pattern.status ||= "True";
  }
}

export function dropIndexRules({ podFailurePolicy: policy }: JobSpec): void {
  if (policy?.rules) policy.rules = policy.rules.filter(({ action }) => action !== "FailIndex");
}

export function checkFailurePolicy(spec: JobSpec, errors: FieldErrors): void {
  const rules = spec.podFailurePolicy?.rules;
  if (!rules) return;
  if (rules.length > MAX_RULES) errors.tooMany("podFailurePolicy.rules", rules.length, MAX_RULES);
  const pod = spec.template.spec;
  const containers = new Set([...(pod?.containers ?? []), ...(pod?.initContainers ?? [])].map(({ name }) => name));

  errors.each("podFailurePolicy.rules", rules, ({ action, onExitCodes, onPodConditions }) => {
    checkRequiredEnum("action", action, ACTIONS, errors);
    if (action === "FailIndex" && spec.backoffLimitPerIndex === undefined) {
      errors.invalid("action", action, "it needs backoffLimitPerIndex");
    }
    errors.at("onExitCodes", onExitCodes, (codes) => checkExitCodes(codes, containers, errors));
    const patterns = onPodConditions?.length ?? 0;
    if (patterns > MAX_PATTERNS) errors.tooMany("onPodConditions", patterns, MAX_PATTERNS);
    errors.each("onPodConditions", onPodConditions, checkPattern);
    if (!onExitCodes === !patterns) errors.invalid("", undefined, "expected either onExitCodes or onPodConditions");
  });
}

function checkExitCodes(
  { operator, containerName, values }: PodFailurePolicyOnExitCodesRequirement,
  containers: Set<string>,
  errors: FieldErrors,
): void {
  checkRequiredEnum("operator", operator, ["In", "NotIn"], errors);
  if (containerName !== undefined && !containers.has(containerName)) {
    errors.invalid("containerName", containerName, "the template has no container of this name");
  }

  if (!values?.length) errors.invalid("values", undefined, "expected at least one exit code");
  else if (values.length > MAX_EXIT_CODES) errors.tooMany("values", values.length, MAX_EXIT_CODES);
  const seen = new Set<number>();
  errors.each("values", values, (code) => {
    if (code === 0 && operator === "In") errors.invalid("", code, "0 is not a failure");
    if (isRepeat(seen, code)) errors.duplicate("", code);
  });
  if (values?.some((code, index) => code < (values[index - 1] ?? code))) {
    errors.invalid("values", undefined, "expected the exit codes in ascending order");
  }
}

function checkPattern({ type, status }: PodFailurePolicyOnPodConditionsPattern, errors: FieldErrors): void {
  checkName("type", type, qualifiedNameFault, errors);
  checkRequiredEnum("status", status, ["False", "True", "Unknown"], errors);
}
