import type { Container, VolumeMount } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { backstepFault, relativePathFault } from "../../checks/paths.ts";
import { checkDistinct } from "../../checks/repeats.ts";
import { checkEnum, checkName, checkRequiredName, isRepeat } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";

const PROPAGATIONS = ["Bidirectional", "HostToContainer", "None"];
const RECURSIVE_MODES = ["Disabled", "Enabled", "IfPossible"];
const BIND_OPTIONS = ["nodev", "noexec", "nosuid"];
const MOUNT_AND_DEVICE = "volumeMounts and volumeDevices cannot share this";

export function checkMounts(container: Container, errors: FieldErrors, scope: PodScope): void {
  const { volumeMounts, volumeDevices } = container;
  if (!volumeMounts) return;
  const devices = volumeDevices && new Map(volumeDevices.map(({ name, devicePath }) => [name, devicePath]));
  const devicePaths = devices && new Set(devices.values());
  const paths = new Set<string>();

  errors.each("volumeMounts", volumeMounts, (mount) => {
    const { name, mountPath, subPath, subPathExpr } = mount;
    if (scope.volumes.get(name)?.image) checkImageMount(mount, errors, scope);
    if (mount.bindMountOptions) checkBindOptions(mount.bindMountOptions, errors);
    checkVolumeName(name, errors, scope);
    if (!mountPath) errors.required("mountPath");
    if (isRepeat(paths, mountPath)) errors.invalid("mountPath", mountPath, "another mount has this path");
    if (devices?.has(name)) errors.invalid("name", name, MOUNT_AND_DEVICE);
    if (devicePaths?.has(mountPath)) errors.invalid("mountPath", mountPath, MOUNT_AND_DEVICE);
    if (subPath && subPathExpr) errors.invalid("subPathExpr", subPathExpr, "set subPath or subPathExpr, not both");
  });
  for (const mount of volumeMounts) checkMountOptions(mount, container, errors);
}

export function checkDevices({ volumeMounts, volumeDevices }: Container, errors: FieldErrors, scope: PodScope): void {
  if (!volumeDevices) return;
  const mounts = new Map(volumeMounts?.map(({ name, mountPath }) => [name, mountPath]));
  const mountPaths = new Set(mounts.values());
  const names = new Set<string>();
  const paths = new Set<string>();

  errors.each("volumeDevices", volumeDevices, ({ name, devicePath }) => {
    checkVolumeName(name, errors, scope);
    const volume = scope.volumes.get(name);
    if (volume && !volume.persistentVolumeClaim && !volume.ephemeral) {
      errors.invalid("name", name, "only a persistentVolumeClaim or ephemeral volume can be a block device");
    }
    if (name && isRepeat(names, name)) errors.invalid("name", name, "another device uses this volume");
    if (mounts.has(name)) errors.invalid("name", name, MOUNT_AND_DEVICE);

    checkRequiredName("devicePath", devicePath, backstepFault, errors);
    if (isRepeat(paths, devicePath)) errors.invalid("devicePath", devicePath, "another device has this path");
    if (mountPaths.has(devicePath)) errors.invalid("devicePath", devicePath, MOUNT_AND_DEVICE);
  });
}

function checkImageMount(mount: VolumeMount, errors: FieldErrors, { server }: PodScope): void {
  const unsupported = "the mount of an image volume cannot have this";
  if (mount.bindMountOptions) errors.forbidden("bindMountOptions", unsupported);
  if (server.gates.allowsImageSubPaths) return;
  for (const field of ["subPath", "subPathExpr"] as const) {
    if (mount[field]) errors.invalid(field, mount[field], unsupported);
  }
}

function checkBindOptions(options: string[], errors: FieldErrors): void {
  errors.each("bindMountOptions", options, (option) => checkEnum("", option, BIND_OPTIONS, errors));
  checkDistinct("bindMountOptions", options, "", String, errors);
}

function checkVolumeName(name: string, errors: FieldErrors, { volumes }: PodScope): void {
  if (!name) errors.required("name");
  if (!volumes.has(name)) errors.notFound("name", name, "the Pod has no valid volume of this name");
}

// The server leaves the mount's index out of these paths.
function checkMountOptions(mount: VolumeMount, container: Container, errors: FieldErrors): void {
  const { subPath, subPathExpr, mountPropagation, recursiveReadOnly } = mount;
  if (subPath) checkName("volumeMounts.subPath", subPath, relativePathFault, errors);
  if (subPathExpr) checkName("volumeMounts.subPathExpr", subPathExpr, relativePathFault, errors);

  checkEnum("volumeMounts.mountPropagation", mountPropagation, PROPAGATIONS, errors);
  if (mountPropagation === "Bidirectional" && !container.securityContext?.privileged) {
    errors.forbidden("volumeMounts.mountPropagation", "Bidirectional needs a privileged container");
  }

  checkEnum("volumeMounts.recursiveReadOnly", recursiveReadOnly, RECURSIVE_MODES, errors);
  const isRecursive = recursiveReadOnly === "Enabled" || recursiveReadOnly === "IfPossible";
  if (isRecursive && (!mount.readOnly || (mountPropagation ?? "None") !== "None")) {
    errors.forbidden("volumeMounts.recursiveReadOnly", "it needs readOnly: true, and no mountPropagation but None");
  }
}
