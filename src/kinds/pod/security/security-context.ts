import type { Container, PodSecurityContext, SecurityContext } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { checkEnum, checkRange, isRepeat } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";
import { checkAppArmorProfile, checkSeccompProfile } from "./profiles.ts";
import { checkWindowsOptions } from "./windows.ts";

export const MAX_ID = 2 ** 31 - 1;
const SYSCTL_NAME = /^[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?(?:[./][a-z0-9](?:[-_a-z0-9]*[a-z0-9])?)*$/;
const NETWORK_SYSCTL = /^net[./]/;
const IPC_SYSCTL = /^(?:kernel[./](?:sem|shm(?:all|max|mni|_rmid_forced)?|msg(?:max|mnb|mni)?)$|fs[./]mqueue[./])/;

export function checkPodSecurity(errors: FieldErrors, scope: PodScope): void {
  const { spec } = scope;
  errors.at("securityContext", spec.securityContext, (context) => {
    checkSharedFields(context, errors);
    checkRange("fsGroup", context.fsGroup, 0, MAX_ID, errors);
    errors.each("supplementalGroups", context.supplementalGroups, checkId);
    checkEnum("fsGroupChangePolicy", context.fsGroupChangePolicy, ["Always", "OnRootMismatch"], errors);
    checkEnum("supplementalGroupsPolicy", context.supplementalGroupsPolicy, ["Merge", "Strict"], errors);
    checkSeLinuxChangePolicy(context, errors, scope);
    checkSysctls(context, errors, scope);
    if (spec.shareProcessNamespace && spec.hostPID) {
      errors.invalid("shareProcessNamespace", true, "set shareProcessNamespace or hostPID, not both");
    }
  });

  if (spec.hostUsers !== false) return;
  const conflict = "a Pod with hostUsers: false cannot share the host's other namespaces";
  const allowsHostNetwork = scope.server.gates.UserNamespacesHostNetworkSupport;
  if (spec.hostNetwork && !allowsHostNetwork && scope.enforces("host-network-without-user-namespace")) {
    errors.forbidden("hostNetwork", conflict);
  }
  // The server capitalises these two.
  if (spec.hostPID) errors.forbidden("HostPID", conflict);
  if (spec.hostIPC) errors.forbidden("HostIPC", conflict);
}

export function checkContainerSecurity(container: Container, errors: FieldErrors, scope: PodScope): void {
  const hasUserNamespace = scope.spec.hostUsers === false;
  if (hasUserNamespace && container.volumeDevices && scope.server.gates.forbidsDevicesInUserNamespaces) {
    if (scope.enforces("devices-without-user-namespace")) {
      errors.forbidden("volumeDevices", "a Pod with hostUsers: false cannot use block devices");
    }
  }
  errors.at("securityContext", container.securityContext, (context) => {
    checkSharedFields(context, errors);
    checkEnum("procMount", context.procMount, ["Default", "Unmasked"], errors);
    if (context.procMount === "Unmasked" && !hasUserNamespace) {
      errors.invalid("procMount", context.procMount, "it needs hostUsers: false on the Pod");
    }
    if (context.allowPrivilegeEscalation) return;
    const isSysAdmin = context.capabilities?.add?.includes("CAP_SYS_ADMIN") && forbidsSysAdmin(scope);
    if (context.allowPrivilegeEscalation === false && (context.privileged || isSysAdmin)) {
      errors.invalid("", undefined, "allowPrivilegeEscalation cannot be false with privileged: true or CAP_SYS_ADMIN");
    }
  });
}

function forbidsSysAdmin(scope: PodScope): boolean {
  return !scope.server.gates.keepsSysAdminWithoutEscalation || scope.enforces("sys-admin-escalates");
}

function checkSharedFields(context: PodSecurityContext | SecurityContext, errors: FieldErrors): void {
  checkRange("runAsUser", context.runAsUser, 0, MAX_ID, errors);
  checkRange("runAsGroup", context.runAsGroup, 0, MAX_ID, errors);
  errors.at("seccompProfile", context.seccompProfile, checkSeccompProfile);
  errors.at("appArmorProfile", context.appArmorProfile, checkAppArmorProfile);
  errors.at("windowsOptions", context.windowsOptions, checkWindowsOptions);
}

function checkId(id: number, errors: FieldErrors): void {
  checkRange("", id, 0, MAX_ID, errors);
}

function checkSeLinuxChangePolicy(context: PodSecurityContext, errors: FieldErrors, scope: PodScope): void {
  const policy = context.seLinuxChangePolicy;
  if (policy === undefined) return;
  // An old object that sets the field at all lifts the limit.
  const isLimited = !scope.server.gates.SELinuxMount && scope.enforces("recursive-selinux-policy");
  checkEnum("seLinuxChangePolicy", policy, isLimited ? ["Recursive"] : ["MountOption", "Recursive"], errors);
}

function checkSysctls({ sysctls }: PodSecurityContext, errors: FieldErrors, scope: PodScope): void {
  if (!sysctls) return;
  const { hostNetwork, hostIPC } = scope.spec;
  const names = new Set<string>();
  errors.each("sysctls", sysctls, ({ name }) => {
    if (!name) errors.required("name");
    else if (name.length > 253 || !SYSCTL_NAME.test(name)) {
      errors.invalid("name", name, 'expected a name such as "net.ipv4.tcp_syncookies", of at most 253 characters');
    } else if (isRepeat(names, name)) errors.duplicate("name", name);

    const reachesHost = (hostNetwork && NETWORK_SYSCTL.test(name)) || (hostIPC && IPC_SYSCTL.test(name));
    if (reachesHost && scope.enforces("host-sysctls")) {
      errors.invalid("name", name, "this would change the node, as the Pod has hostNetwork or hostIPC");
    }
  });
}
