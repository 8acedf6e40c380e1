import type { PodSpec } from "../../../schemas/types/core-v1.ts";
import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import { checkLabels } from "../checks/labels.ts";
import { checkEnum, checkName, checkRange, checkRequiredEnum, isRepeat } from "../checks/values.ts";
import type { Server } from "../strategy.ts";
import { checkContainers } from "./containers/containers.ts";
import { checkHostNetworkPorts } from "./containers/ports.ts";
import { checkOverheadList, checkPodLevelResources } from "./containers/resources.ts";
import { RESTART_POLICIES } from "./containers/restart-rules.ts";
import { checkDns } from "./dns.ts";
import { checkAffinity } from "./placement/affinity.ts";
import { checkEvictionResponders, checkGroup } from "./placement/group.ts";
import { checkToleration } from "./placement/tolerations.ts";
import { checkTopologySpread } from "./placement/topology-spread.ts";
import { checkResourceClaims } from "./resource-claims.ts";
import type { PodScope, WaivableRule } from "./scope.ts";
import { checkPodSecurity } from "./security/security-context.ts";
import { checkHostProcesses, checkOperatingSystem } from "./security/windows.ts";
import { checkVolumes } from "./volumes/volumes.ts";

const OBJECT_NAMES = ["serviceAccountName", "nodeName", "priorityClassName", "runtimeClassName"] as const;

/** Paths start inside the spec. `pod` is the metadata of a Pod, and is absent for a template. */
export function checkPodSpec(
  spec: PodSpec,
  old: PodSpec | undefined,
  pod: ObjectMeta | undefined,
  errors: FieldErrors,
  server: Server,
): void {
  let waived: Set<WaivableRule> | undefined;
  const enforces = (rule: WaivableRule): boolean => !old || !(waived ??= rulesBrokenBy(old, server)).has(rule);
  checkParts(errors, scopeOf(spec, pod, server, enforces));
}

function rulesBrokenBy(spec: PodSpec, server: Server): Set<WaivableRule> {
  const broken = new Set<WaivableRule>();
  const record = (rule: WaivableRule): boolean => {
    broken.add(rule);
    return false;
  };
  checkParts(new FieldErrors(), scopeOf(spec, undefined, server, record));
  return broken;
}

function scopeOf(spec: PodSpec, pod: ObjectMeta | undefined, server: Server, enforces: PodScope["enforces"]): PodScope {
  const claimNames = spec.resourceClaims && new Set(spec.resourceClaims.map(({ name }) => name));
  return { spec, pod, server, volumes: new Map(), claimNames, enforces };
}

function checkParts(errors: FieldErrors, scope: PodScope): void {
  const { spec } = scope;
  // Volumes come first: containers mount only the valid ones.
  checkVolumes(errors, scope);
  checkContainers(errors, scope);
  checkHostNetworkPorts(errors, scope);
  checkResourceClaims(errors, scope);
  checkPodLevelResources(errors, scope);
  errors.at("overhead", spec.overhead, (overhead) => checkOverheadList(overhead, errors, scope));
  checkDns(errors, scope);
  checkPodSecurity(errors, scope);
  checkOperatingSystem(spec, errors);
  checkHostProcesses(spec, errors);
  checkScheduling(errors, scope);
  checkGroup(spec, errors);
  checkEvictionResponders(spec, errors);

  checkEnum("restartPolicy", spec.restartPolicy, RESTART_POLICIES, errors);
  checkRange("activeDeadlineSeconds", spec.activeDeadlineSeconds, 1, 2 ** 31 - 1, errors);
  for (const field of OBJECT_NAMES) {
    if (spec[field] !== undefined) checkName(field, spec[field], dnsSubdomainFault, errors);
  }
  errors.each("readinessGates", spec.readinessGates, ({ conditionType }) => {
    checkName("conditionType", conditionType, qualifiedNameFault, errors);
  });
}

function checkScheduling(errors: FieldErrors, scope: PodScope): void {
  const { nodeSelector, tolerations, preemptionPolicy, schedulingGates } = scope.spec;
  errors.at("nodeSelector", nodeSelector, checkLabels);
  checkAffinity(errors, scope);
  checkTopologySpread(errors, scope);
  errors.each("tolerations", tolerations, (toleration) => checkToleration(toleration, errors, scope));
  if (preemptionPolicy !== undefined) {
    checkRequiredEnum("preemptionPolicy", preemptionPolicy, ["PreemptLowerPriority", "Never"], errors);
  }

  if (!schedulingGates) return;
  const names = new Set<string>();
  errors.each("schedulingGates", schedulingGates, ({ name }) => {
    checkName("", name, qualifiedNameFault, errors);
    if (isRepeat(names, name)) errors.duplicate("", name);
  });
}
