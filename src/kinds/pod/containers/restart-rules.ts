// A container's own restartPolicy, and the exit codes that override it.
import type { Container, ContainerRestartRule } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { isSidecar } from "../../../kube/pods.ts";
import { checkEnum } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";

export const RESTART_POLICIES: readonly string[] = ["Always", "OnFailure", "Never"];

const MAX_RULES = 20;
const MAX_EXIT_CODES = 255;

export function checkRestarts(container: Container, errors: FieldErrors, scope: PodScope): void {
  if (container.restartPolicy === undefined && !container.restartPolicyRules) return;
  if (allowsRules(scope)) checkPolicyAndRules(container, errors, scope);
  else if (container.restartPolicy !== undefined) {
    errors.forbidden("restartPolicy", "only an init container can have its own restartPolicy");
  }
}

export function checkInitRestarts(container: Container, errors: FieldErrors, scope: PodScope): void {
  const { restartPolicy, restartPolicyRules } = container;
  if (isSidecar(container)) {
    if (!restartPolicyRules) return;
    if (allowsRestartOfAll(scope)) checkPolicyAndRules(container, errors, scope);
    else errors.forbidden("restartPolicyRules", "a sidecar always restarts");
  } else if (restartPolicy === undefined) {
    if (restartPolicyRules && scope.server.gates.checksInitRestartRules) reportMissingPolicy(errors);
  } else if (allowsRules(scope)) checkPolicyAndRules(container, errors, scope);
  else errors.notSupported("restartPolicy", restartPolicy, ["Always"]);
}

function allowsRules(scope: PodScope): boolean {
  return scope.server.gates.ContainerRestartRules || !scope.enforces("container-restart-policy");
}

function allowsRestartOfAll(scope: PodScope): boolean {
  return scope.server.gates.RestartAllContainersOnContainerExits || !scope.enforces("no-restart-of-all");
}

function checkPolicyAndRules(
  { restartPolicy, restartPolicyRules: rules }: Container,
  errors: FieldErrors,
  scope: PodScope,
): void {
  if (restartPolicy === undefined) reportMissingPolicy(errors);
  checkEnum("restartPolicy", restartPolicy, RESTART_POLICIES, errors);
  checkLength("restartPolicyRules", rules, MAX_RULES, errors, scope);
  errors.each("restartPolicyRules", rules, (rule) => checkRule(rule, errors, scope));
}

function checkRule({ action = "", exitCodes }: ContainerRestartRule, errors: FieldErrors, scope: PodScope): void {
  if (action !== "RestartAllContainers" || !allowsRestartOfAll(scope)) {
    const canRestartAll = scope.server.gates.RestartAllContainersOnContainerExits;
    checkEnum("action", action, canRestartAll ? ["Restart", "RestartAllContainers"] : ["Restart"], errors);
  }
  if (!exitCodes) errors.required("exitCodes");
  errors.at("exitCodes", exitCodes, ({ operator = "", values }) => {
    checkEnum("operator", operator, ["In", "NotIn"], errors);
    checkLength("values", values, MAX_EXIT_CODES, errors, scope);
  });
}

function reportMissingPolicy(errors: FieldErrors): void {
  errors.required("restartPolicy", "restartPolicyRules need it, for the exits that no rule matches");
}

function checkLength(
  field: string,
  list: unknown[] | undefined,
  most: number,
  errors: FieldErrors,
  scope: PodScope,
): void {
  if (!list || list.length <= most) return;
  if (scope.server.gates.usesDeclarativeReasons) errors.tooMany(field, list.length, most);
  else errors.add("FieldValueTooLong", field, `expected at most ${most} items`);
}
