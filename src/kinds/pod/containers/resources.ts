import type { Container, ResourceRequirements } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { getKey } from "../../../kube/json.ts";
import { containerTotals, isPodLevelResource } from "../../../kube/pods.ts";
import { parseQuantity, quantityOf } from "../../../kube/values/quantity.ts";
import {
  allowsOvercommit,
  checkResourceAmount,
  containerResourceNameFault,
  isHugePages,
  type ResourceList,
  resourceNameFault,
} from "../../checks/resources.ts";
import { checkName, checkRequiredEnum, isRepeat } from "../../checks/values.ts";
import { checkClaimUses } from "../resource-claims.ts";
import type { PodScope } from "../scope.ts";

type NameCheck = (step: string, name: string, errors: FieldErrors) => void;
type Leeway = Pick<PodScope, "claimNames" | "enforces">;

const NO_LEEWAY: Leeway = { claimNames: undefined, enforces: () => true };

export function checkContainerResources({ resources }: Container, errors: FieldErrors, scope: PodScope): void {
  errors.at("resources", resources, (own) => checkRequirements(own, checkContainerResourceName, errors, scope));
}

/** The overhead of a Pod or RuntimeClass, which the server checks as if it were a container's limits. */
export function checkOverheadList(limits: ResourceList, errors: FieldErrors, scope: Leeway = NO_LEEWAY): void {
  checkRequirements({ limits }, checkContainerResourceName, errors, scope);
}

export function checkPodLevelResources(errors: FieldErrors, scope: PodScope): void {
  const { spec } = scope;
  if (spec.resources && spec.os?.name === "windows") {
    errors.forbidden("resources", "a Windows Pod sets resources only in its containers");
    return;
  }
  errors.at("resources", spec.resources, (resources) => {
    if (resources.claims || errors.isSentEmpty("claims")) {
      errors.forbidden("claims", "set claims in the containers that use them");
    }
    checkRequirements(resources, checkPodResourceName, errors, scope);

    const absent = { requests: scope.server.gates.sparesAbsentPodRequests ? undefined : "0", limits: undefined };
    for (const side of ["requests", "limits"] as const) {
      for (const [name, total] of containerTotals(spec, side)) {
        const own =
          side === "requests" || isHugePages(name) ? (getKey(resources[side], name) ?? absent[side]) : undefined;
        if (own && total.compare(quantityOf(own)) > 0) {
          errors.invalid(`${side}[${name}]`, own, `expected at least the containers' total of ${total}`);
        }
      }
    }
    errors.each("containers", spec.containers, (container) => {
      for (const [name, limit] of Object.entries(container.resources?.limits ?? {})) {
        const most = getKey(resources.limits, name);
        if (most && quantityOf(limit).compare(quantityOf(most)) > 0) {
          errors.invalid(`[${name}].limits`, limit, `expected at most the Pod's limit of ${most}`);
        }
      }
    });
  });
}

export function checkResizePolicy({ resizePolicy }: Container, errors: FieldErrors, { spec }: PodScope): void {
  if (!resizePolicy) return;
  const names = new Set<string>();
  errors.at("resizePolicy", resizePolicy, () => {
    for (const [index, { resourceName, restartPolicy }] of resizePolicy.entries()) {
      if (isRepeat(names, resourceName)) errors.duplicate(index, resourceName);
      checkRequiredEnum("", resourceName, ["cpu", "memory"], errors);
      checkRequiredEnum("", restartPolicy, ["NotRequired", "RestartContainer"], errors);
      if (spec.restartPolicy === "Never" && restartPolicy !== "NotRequired") {
        errors.invalid("", restartPolicy, "a Pod with restartPolicy: Never can only use NotRequired");
      }
    }
  });
}

function checkRequirements(
  { limits, requests, claims }: ResourceRequirements,
  checkResourceName: NameCheck,
  errors: FieldErrors,
  scope: Leeway,
): void {
  let hasHugePages = checkList("limits", limits, checkResourceName, errors, scope);
  if (checkList("requests", requests, checkResourceName, errors, scope)) hasHugePages = true;
  if (hasHugePages && !(limits?.cpu || limits?.memory || requests?.cpu || requests?.memory)) {
    errors.forbidden("", "huge pages need a cpu or memory request or limit beside them");
  }
  for (const name in requests) checkAgainstLimit(name, requests[name] as string, getKey(limits, name), errors);
  if (claims) checkClaimUses(claims, scope.claimNames, errors);
}

/** Gives whether the list has huge pages. */
function checkList(
  side: string,
  list: ResourceList | undefined,
  checkResourceName: NameCheck,
  errors: FieldErrors,
  scope: Leeway,
): boolean {
  let hasHugePages = false;
  for (const name in list) {
    const amount = list[name] as string;
    if ((name === "cpu" || name === "memory") && !amount.startsWith("-")) continue;
    const step = `${side}[${name}]`;
    checkResourceName(step, name, errors);
    checkResourceAmount(step, name, amount, errors);
    if (!isHugePages(name)) continue;
    hasHugePages = true;
    if (!isWholePages(name, amount) && scope.enforces("whole-huge-pages")) {
      errors.invalid(step, amount, "expected a whole number of pages, of the size in the resource's name");
    }
  }
  return hasHugePages;
}

function isWholePages(name: string, amount: string): boolean {
  const pageSize = parseQuantity(name.slice("hugepages-".length));
  if (!pageSize || pageSize.sign <= 0 || !pageSize.seemsWhole()) return false;
  return quantityOf(amount).count(0) % pageSize.value() === 0n;
}

function checkAgainstLimit(name: string, request: string, limit: string | undefined, errors: FieldErrors): void {
  if (request === limit) return;
  if (limit === undefined) {
    if (!allowsOvercommit(name)) errors.required("limits", `${name} needs a limit equal to its request`);
    return;
  }
  const order = quantityOf(request).compare(quantityOf(limit));
  if (order !== 0 && !allowsOvercommit(name)) {
    errors.invalid("requests", request, `the request for ${name} must equal its limit of ${limit}`);
  } else if (order > 0) errors.invalid("requests", request, `the request for ${name} exceeds its limit of ${limit}`);
}

function checkContainerResourceName(step: string, name: string, errors: FieldErrors): void {
  checkName(step, name, containerResourceNameFault, errors);
}

function checkPodResourceName(step: string, name: string, errors: FieldErrors): void {
  const fault = resourceNameFault(name);
  if (fault) errors.invalid(step, name, fault);
  else if (!isPodLevelResource(name)) errors.notSupported(step, name, ["cpu", "memory", "hugepages-<size>"]);
}
