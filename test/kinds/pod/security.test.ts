import { describe } from "vitest";
import { pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const spec = writesOf(pod).at("spec");
const ofPod = spec.at(".securityContext");
const ofContainer = spec.at(".containers[0].securityContext");
const APPARMOR = "metadata.annotations[container.apparmor.security.beta.kubernetes.io/web]";
const SECCOMP = "seccomp.security.alpha.kubernetes.io/pod";

describe("security contexts", () => {
  ofPod.refuses("a negative user", { ".runAsUser": -1 }, ".runAsUser Invalid");
  ofPod.refuses("a group past 32 bits", { ".supplementalGroups": [2 ** 31] }, ".supplementalGroups[0] Invalid");
  ofPod.admits("root with runAsNonRoot", { ".runAsUser": 0, ".runAsNonRoot": true });
  ofPod.refuses(
    "an unknown fsGroupChangePolicy",
    { ".fsGroupChangePolicy": "Never" },
    ".fsGroupChangePolicy NotSupported",
  );
  ofPod
    .until(32)
    .admits("a supplementalGroupsPolicy, and drops it", { ".supplementalGroupsPolicy": "Strict" }, { "": {} });
  ofPod
    .since(33)
    .refuses(
      "an unknown supplementalGroupsPolicy",
      { ".supplementalGroupsPolicy": "All" },
      ".supplementalGroupsPolicy NotSupported",
    );
  ofPod
    .since(33)
    .off("SELinuxMount")
    .refuses("SELinux by mount option", { ".seLinuxChangePolicy": "MountOption" }, ".seLinuxChangePolicy NotSupported");
  ofPod.refuses(
    "a shared process namespace with hostPID",
    { "spec.shareProcessNamespace": true, "spec.hostPID": true },
    ".shareProcessNamespace Invalid",
  );
  ofContainer.refuses(
    "privilege without escalation",
    { ".privileged": true, ".allowPrivilegeEscalation": false },
    " Invalid",
  );
  ofContainer.refuses(
    "CAP_SYS_ADMIN without escalation",
    { ".capabilities.add": ["CAP_SYS_ADMIN"], ".allowPrivilegeEscalation": false },
    " Invalid",
  );
  ofContainer.admits("SYS_ADMIN without escalation", {
    ".capabilities.add": ["SYS_ADMIN"],
    ".allowPrivilegeEscalation": false,
  });
});

describe("user namespaces", () => {
  spec.until(32).admits("hostUsers, and drops it", { ".hostUsers": false }, { ".hostUsers": undefined });
  spec
    .since(33)
    .off("UserNamespacesHostNetworkSupport")
    .refuses(
      "the host's other namespaces",
      { ".hostUsers": false, ".hostNetwork": true, ".hostPID": true },
      ".hostNetwork Forbidden",
      ".HostPID Forbidden",
    );
  ofContainer
    .until(32)
    .admits("an unmasked /proc, and masks it", { ".procMount": "Unmasked" }, { ".procMount": "Default" });
  ofContainer
    .since(33)
    .refuses("an unmasked /proc with the host's users", { ".procMount": "Unmasked" }, ".procMount Invalid");
});

describe("sysctls", () => {
  const sysctls = ofPod.with({ ".sysctls": [{ name: "net.core.somaxconn", value: "1" }] }).at(".sysctls");
  sysctls.admits("slashes", { "[0].name": "net/core/somaxconn" });
  sysctls.refuses("a malformed name", { "[0].name": "net..core" }, "[0].name Invalid");
  sysctls.refuses("one name twice", { "[1].name": "net.core.somaxconn" }, "[1].name Duplicate");
  sysctls.refuses("the host's network", { "spec.hostNetwork": true }, "[0].name Invalid");
  for (const name of ["kernel.shmmax", "kernel.sem", "kernel/msgmax", "fs.mqueue.msg_max"]) {
    sysctls.refuses(`${name} with hostIPC`, { "[0].name": name, "spec.hostIPC": true }, "[0].name Invalid");
  }
  sysctls.admits("an unknown kernel setting with hostIPC", { "[0].name": "kernel.shm_next_id", "spec.hostIPC": true });
});

describe("seccomp and AppArmor", () => {
  const seccomp = ofPod.at(".seccompProfile");
  const appArmor = ofContainer.at(".appArmorProfile");
  seccomp.refuses("no type", { "": {} }, ".type Required");
  seccomp.refuses("Localhost without a file", { ".type": "Localhost" }, ".localhostProfile Required");
  seccomp.refuses(
    "an absolute file",
    { "": { type: "Localhost", localhostProfile: "/a" } },
    ".localhostProfile Invalid",
  );
  seccomp.refuses(
    "a file for another type",
    { "": { type: "Unconfined", localhostProfile: "a" } },
    ".localhostProfile Invalid",
  );
  seccomp.refuses(
    "an annotation that disagrees",
    { ".type": "Unconfined", [`metadata.annotations[${SECCOMP}]`]: "runtime/default" },
    ".type Forbidden",
  );
  spec.refuses(
    "a malformed seccomp annotation",
    { [`metadata.annotations[${SECCOMP}]`]: "a" },
    `metadata.annotations.${SECCOMP} Invalid`,
  );
  appArmor.refuses(
    "a name with spaces around it",
    { "": { type: "Localhost", localhostProfile: " a" } },
    ".localhostProfile Invalid",
  );
  appArmor.admits(
    "an annotation, and makes it a field",
    { [APPARMOR]: "localhost/a" },
    { "": { type: "Localhost", localhostProfile: "a" } },
  );
  appArmor
    .until(33)
    .admits("a field, and makes it an annotation", { ".type": "Unconfined" }, { [APPARMOR]: "unconfined" });
  appArmor.since(34).admits("a field, and adds no annotation", { ".type": "Unconfined" }, { [APPARMOR]: undefined });
  appArmor.refuses(
    "an AppArmor annotation that disagrees",
    { ".type": "Unconfined", [APPARMOR]: "runtime/default" },
    ".type Forbidden",
  );
  spec.refuses(
    "an annotation for no container",
    { ".containers[0].name": "db", [APPARMOR]: "unconfined" },
    `${APPARMOR} Invalid`,
  );
});

describe("operating systems", () => {
  const windows = spec.with({ ".os.name": "windows" });
  const options = ofPod.at(".windowsOptions");
  spec.refuses("an unknown one", { ".os.name": "Linux" }, ".os NotSupported");
  options.refuses("Windows options on Linux", { "": {}, "spec.os.name": "linux" }, " Forbidden");
  windows.refuses("hostPID on Windows", { ".hostPID": true }, ".hostPID Forbidden");
  windows.refuses(
    "a Linux user on Windows",
    { ".containers[0].securityContext.runAsUser": 1 },
    ".containers[0].securityContext.runAsUser Forbidden",
  );
  options.admits("a user with a domain", { ".runAsUserName": "NT AUTHORITY\\SYSTEM" });
  options.refuses("a user with two backslashes", { ".runAsUserName": "a\\b\\c" }, ".runAsUserName Invalid");
  options.refuses("an empty credential spec", { ".gmsaCredentialSpec": "" }, ".gmsaCredentialSpec Invalid");
  options.refuses("a host process off the host's network", { ".hostProcess": true }, "spec.hostNetwork Invalid");
  spec.refuses(
    "a host process beside another container",
    {
      ".hostNetwork": true,
      ".containers[1]": { name: "a", image: "a", securityContext: { windowsOptions: { hostProcess: true } } },
    },
    " Invalid",
  );
});
