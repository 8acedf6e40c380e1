import type { Container, PodSpec } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { copy, getKey } from "../../../kube/json.ts";
import { isMirrorPod, isSidecar } from "../../../kube/pods.ts";
import { quantityOf } from "../../../kube/values/quantity.ts";
import type { Gates } from "../../../release/gates.ts";
import { isUnchanged } from "../../checks/changes.ts";
import type { ResourceList } from "../../checks/resources.ts";
import { defineKind } from "../../define-kind.ts";
import { keepAllButSpec, type Pod, podBasics, WHOLE_POD } from "../basics.ts";
import { dropDisabledFields } from "../disabled-fields.ts";
import { changesQosClass } from "../qos.ts";

type Sized = Pick<Container, "resources">;

const LISTS = ["containers", "initContainers"] as const;
const SIDES = ["requests", "limits"] as const;

/** The subresource that changes containers' cpu and memory in place. All else that the request changes is ignored. */
export const podResize = defineKind<Pod>({
  ...podBasics,
  takes: /^spec\.(?:(?:containers|initContainers)\[\d+\]\.)?(?:resources|resizePolicy)/,

  prepare(pod, { old, server }) {
    if (!old) return;
    const wanted = pod.spec;
    keepAllButSpec(pod, old, server);
    if (!hasSameContainers(wanted, old.spec)) return;
    pod.spec = copy(old.spec);
    if (server.gates.InPlacePodLevelResourcesVerticalScaling) {
      if (wanted.resources) pod.spec.resources = wanted.resources;
      else delete pod.spec.resources;
    }
    for (const list of LISTS) {
      for (const [index, container] of pod.spec[list]?.entries() ?? []) {
        const { resources, resizePolicy } = wanted[list]?.[index] ?? container;
        container.resources = resources;
        if (resizePolicy) container.resizePolicy = resizePolicy;
        else delete container.resizePolicy;
      }
    }
    dropDisabledFields(pod.spec, old.spec, server);
  },

  precheck(pod, errors, { old, server }) {
    const obstacle = obstacleTo(old ?? pod, server.gates);
    if (obstacle) errors.forbidden(WHOLE_POD, `this Pod cannot be resized: ${obstacle}`);
  },

  checkUpdate({ spec }, old, errors, { server }) {
    const running = old.status?.containerStatuses?.find(({ state }) => state?.running);
    if (running && !running.resources) errors.forbidden("spec", "the Pod's node does not support resizing");
    if (changesQosClass(spec, old, server)) {
      errors.invalid("spec", undefined, "a resize cannot change the Pod's quality of service class");
    }
    if (!hasSameContainers(spec, old.spec)) {
      checkSameContainers(spec, old.spec, errors);
      return;
    }

    const { gates } = server;
    let changesMore = checkOwnResources(spec, old.spec, errors);
    for (const list of LISTS) {
      errors.each(`spec.${list}`, spec[list], (container, _, index) => {
        const before = old.spec[list]?.[index] as Container;
        const runsOnce = list === "initContainers" && !isSidecar(before);
        if (runsOnce && !gates.InPlacePodVerticalScalingInitContainers) changesMore ||= !isUnchanged(container, before);
        else {
          if (runsOnce && restartsOnResize(before) && !isUnchanged(container, before)) {
            errors.forbidden("", "an init container that is no sidecar cannot be restarted for a resize");
          }
          checkNothingIsRemoved(container, before, errors);
          if (!gates.allowsMemoryLimitDecrease) checkMemoryOnlyGrows(container, before, errors);
          changesMore ||= changesMoreThanCompute(container, before, gates);
        }
      });
    }
    if (changesMore) errors.forbidden("spec", "a resize changes only the cpu and memory of what can be resized");
  },
});

function obstacleTo({ metadata, spec }: Pod, gates: Gates): string | undefined {
  if (hasOwnResources(spec) && !gates.InPlacePodLevelResourcesVerticalScaling) return "it sets spec.resources";
  if (isMirrorPod(metadata)) return "it is a static Pod";
  return spec.os?.name === "windows" ? "it runs on Windows" : undefined;
}

function hasOwnResources({ resources }: PodSpec): boolean {
  return Boolean(resources?.limits ?? resources?.requests);
}

/** Gives whether the resize changes more of the Pod's own resources than it may. */
function checkOwnResources(spec: PodSpec, old: PodSpec, errors: FieldErrors): boolean {
  if (old.resources && !spec.resources) errors.forbidden("spec.resources", "a resize cannot remove them");
  else errors.at("spec", spec, () => checkNothingIsRemoved(spec, old, errors));
  return SIDES.some((side) => changesOthers(spec.resources?.[side], old.resources?.[side]));
}

function hasSameContainers(spec: PodSpec, old: PodSpec): boolean {
  const namesOf = (containers: Container[] | undefined): string[] | undefined => containers?.map(({ name }) => name);
  return LISTS.every((list) => isUnchanged(namesOf(spec[list]), namesOf(old[list])));
}

function checkSameContainers(spec: PodSpec, old: PodSpec, errors: FieldErrors): void {
  for (const list of LISTS) {
    if (spec[list]?.length !== old[list]?.length) {
      errors.forbidden(`spec.${list}`, "a resize cannot add or remove containers");
      continue;
    }
    errors.each(`spec.${list}`, spec[list], ({ name }, _, index) => {
      if (name !== old[list]?.[index]?.name) errors.forbidden("name", "a resize cannot rename or reorder containers");
    });
  }
}

function checkNothingIsRemoved({ resources }: Sized, old: Sized, errors: FieldErrors): void {
  for (const side of SIDES) {
    const removed = Object.keys(old.resources?.[side] ?? {}).find((name) => !getKey(resources?.[side], name));
    if (removed) errors.forbidden(`resources.${side}`, `a resize cannot remove ${removed}`);
  }
}

function checkMemoryOnlyGrows({ resources, resizePolicy }: Container, old: Container, errors: FieldErrors): void {
  const limit = resources?.limits?.memory;
  const oldLimit = old.resources?.limits?.memory;
  const policy = resizePolicy?.find(({ resourceName }) => resourceName === "memory")?.restartPolicy;
  if (!limit || policy === "RestartContainer") return;
  if (!oldLimit || quantityOf(limit).compare(quantityOf(oldLimit)) < 0) {
    errors.forbidden("resources.limits[memory]", "adding or lowering it needs the resizePolicy RestartContainer");
  }
}

function restartsOnResize({ resizePolicy = [] }: Container): boolean {
  return resizePolicy.some(({ restartPolicy }) => restartPolicy === "RestartContainer");
}

/** Where the old container has no limits or no requests, older servers take any resource there. None takes claims. */
function changesMoreThanCompute({ resources, resizePolicy }: Container, old: Container, gates: Gates): boolean {
  const sides = SIDES.filter((side) => gates.checksAddedResizeResources || old.resources?.[side]);
  return (
    old.resources?.claims !== undefined ||
    !isUnchanged(resizePolicy, old.resizePolicy) ||
    sides.some((side) => changesOthers(resources?.[side], old.resources?.[side]))
  );
}

function changesOthers(list: ResourceList | undefined, old: ResourceList | undefined): boolean {
  const others = (amounts: ResourceList | undefined): object => ({
    requests: { ...amounts, cpu: undefined, memory: undefined },
  });
  return !isUnchanged(others(list), others(old));
}
