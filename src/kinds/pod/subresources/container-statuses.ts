import type {
  Container,
  ContainerStatus,
  LinuxContainerUser,
  PodSpec,
  PodStatus,
  ResourceStatus,
} from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { getKey } from "../../../kube/json.ts";
import { isSidecar } from "../../../kube/pods.ts";
import type { Gates } from "../../../release/gates.ts";
import { checkDistinct } from "../../checks/repeats.ts";
import { byteLength, checkEnum, checkRange } from "../../checks/values.ts";
import { MAX_ID } from "../security/security-context.ts";

const LISTS = [
  ["containerStatuses", "containers"],
  ["initContainerStatuses", "initContainers"],
  ["ephemeralContainerStatuses", "ephemeralContainers"],
] as const;

const MAX_MESSAGE_BYTES = 1024;
const MAX_IMAGE_BYTES = 256;

export function allContainerStatuses(status: PodStatus | undefined): ContainerStatus[] {
  return LISTS.flatMap(([list]) => status?.[list] ?? []);
}

/** Paths start inside the status. */
export function checkContainerStatuses(
  status: PodStatus,
  old: PodStatus,
  spec: PodSpec,
  gates: Gates,
  errors: FieldErrors,
): void {
  const restartsAll = gates.ContainerRestartRules && canRestartAsOne(spec);
  for (const [list, declared] of LISTS) {
    const isEphemeral = declared === "ephemeralContainers";
    const containers = new Map<string, Container>(spec[declared]?.map((container) => [container.name, container]));
    errors.each(list, status[list], ({ name, user, volumeMounts, allocatedResourcesStatus: resources }) => {
      errors.at("user.linux", user?.linux, (linux) => checkLinuxUser(linux, spec, errors));
      errors.each("volumeMounts", volumeMounts, ({ volumeStatus }) =>
        errors.at("volumeStatus.imageVolumeStatus", volumeStatus?.image, checkImage),
      );
      if (resources && isEphemeral) {
        errors.forbidden("allocatedResourcesStatus", "an ephemeral container has no resources");
      } else {
        errors.each("allocatedResourcesStatus", resources, (each) => checkResource(each, containers.get(name), errors));
      }
    });

    const live = new Set(status[list]?.filter(({ state }) => !state?.terminated).map(({ name }) => name));
    errors.each(list, old[list], ({ name, state }) => {
      if (!state?.terminated || !live.has(name)) return;
      if (isEphemeral || !(restartsAll || restarts(containers.get(name), state.terminated.exitCode, spec, gates))) {
        errors.forbidden("state", "this container has terminated, and will not be restarted");
      }
    });
  }
}

function restarts(container: Container | undefined, exitCode: number, spec: PodSpec, gates: Gates): boolean {
  const follows = (policy: string | undefined): boolean =>
    policy === "Always" || (policy === "OnFailure" && exitCode !== 0);
  if (!gates.ContainerRestartRules) return follows(spec.restartPolicy) || (!!container && isSidecar(container));
  const isRuled = container?.restartPolicyRules?.some(
    ({ exitCodes }) => exitCodes && (exitCodes.values?.includes(exitCode) ?? false) === (exitCodes.operator === "In"),
  );
  return !!container && (isRuled || follows(container.restartPolicy ?? spec.restartPolicy));
}

function canRestartAsOne({ initContainers = [], containers }: PodSpec): boolean {
  const rules = [...initContainers, ...containers].flatMap(({ restartPolicyRules = [] }) => restartPolicyRules);
  return rules.some(({ action }) => action === "RestartAllContainers");
}

function checkLinuxUser(
  { uid, gid, supplementalGroups }: LinuxContainerUser,
  { os }: PodSpec,
  errors: FieldErrors,
): void {
  if (os?.name === "windows") {
    errors.forbidden("", "the Pod runs on Windows");
    return;
  }
  checkRange("uid", uid, 0, MAX_ID, errors);
  checkRange("gid", gid, 0, MAX_ID, errors);
  errors.each("supplementalGroups", supplementalGroups, (group) => checkRange("", group, 0, MAX_ID, errors));
}

function checkImage({ imageRef }: { imageRef: string }, errors: FieldErrors): void {
  if (!imageRef) errors.required("imageRef");
  else if (byteLength(imageRef) > MAX_IMAGE_BYTES) errors.tooLong("imageRef", MAX_IMAGE_BYTES);
}

function checkResource(
  { name, resources }: ResourceStatus,
  container: Container | undefined,
  errors: FieldErrors,
): void {
  if (container && !asksFor(container, name)) {
    errors.invalid("name", name, "the container has no such request or claim");
  }
  checkDistinct("resources", resources, "resourceID", ({ resourceID }) => resourceID, errors);
  errors.each("resources", resources, ({ health = "", message }) => {
    checkEnum("health", health, ["Healthy", "Unhealthy", "Unknown"], errors);
    if (message === "") errors.required("message", "leave it out if there is none");
    if (byteLength(message ?? "") > MAX_MESSAGE_BYTES) errors.tooLong("message", MAX_MESSAGE_BYTES);
  });
}

function asksFor({ resources }: Container, resource: string): boolean {
  if (!resource.startsWith("claim:")) return getKey(resources?.requests, resource) !== undefined;
  return !!resources?.claims?.some(({ name, request }) => resource === `claim:${name}${request ? `/${request}` : ""}`);
}
