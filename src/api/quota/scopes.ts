import type { PodSpec } from "../../../schemas/types/core-v1.ts";
import { qosClassOf } from "../../kinds/pod/qos.ts";
import type { Server } from "../../kinds/strategy.ts";
import type { Kinds, KubeObject } from "../../kube/objects.ts";
import { compileSelector } from "../../kube/selector.ts";
import type { Claim, Pod } from "./usage.ts";

export type Quota = Kinds["v1/ResourceQuota"] & KubeObject;

interface Scope {
  readonly scopeName: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

/** Whether a quota counts an object. One that has scopes counts only Pods or claims. */
export function isInScope({ spec }: Quota, resource: string, object: KubeObject, server: Server): boolean {
  const scopes: Scope[] = [
    ...(spec.scopes ?? []).map((scopeName) => ({ scopeName, operator: "Exists" })),
    ...(spec.scopeSelector?.matchExpressions ?? []),
  ];
  return scopes.every((scope) => {
    if (resource === "pods") return takesPod(scope, object as Pod, server);
    return resource === "persistentvolumeclaims" && takesClaim(scope, object as Claim);
  });
}

function takesPod(scope: Scope, { spec, status }: Pod, server: Server): boolean {
  switch (scope.scopeName) {
    case "Terminating":
      return spec.activeDeadlineSeconds !== undefined;
    case "NotTerminating":
      return spec.activeDeadlineSeconds === undefined;
    case "BestEffort":
      return (status?.qosClass ?? qosClassOf(spec, server)) === "BestEffort";
    case "NotBestEffort":
      return (status?.qosClass ?? qosClassOf(spec, server)) !== "BestEffort";
    case "PriorityClass":
      return selects(scope, spec.priorityClassName);
    case "CrossNamespacePodAffinity":
      return looksAcrossNamespaces(spec);
    default:
      return false;
  }
}

function takesClaim(scope: Scope, { spec, status }: Claim): boolean {
  const names = [
    spec?.volumeAttributesClassName,
    status?.currentVolumeAttributesClassName,
    status?.modifyVolumeStatus?.targetVolumeAttributesClassName,
  ].filter(Boolean);
  const candidates = names.length > 0 ? names : [undefined];
  return scope.scopeName === "VolumeAttributesClass" && candidates.some((name) => selects(scope, name));
}

function selects({ operator, values }: Scope, name: string | undefined): boolean {
  return compileSelector({ matchExpressions: [{ key: "class", operator, values }] })(name ? { class: name } : {});
}

function looksAcrossNamespaces({ affinity }: PodSpec): boolean {
  const terms = [affinity?.podAffinity, affinity?.podAntiAffinity].flatMap((each) => [
    ...(each?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(each?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ]);
  return terms.some(({ namespaces, namespaceSelector }) => namespaces?.length || namespaceSelector);
}
