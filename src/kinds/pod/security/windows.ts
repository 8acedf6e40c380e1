// What differs between Windows and Linux Pods.
import type { PodSpec, WindowsSecurityContextOptions } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../../kube/names.ts";
import { byteLength, checkName } from "../../checks/values.ts";
import { eachContainer } from "../containers/each-container.ts";

const LINUX_SPEC_FIELDS = ["hostUsers", "hostPID", "hostIPC", "shareProcessNamespace"] as const;
const LINUX_CONTEXT_FIELDS = new Set([
  "allowPrivilegeEscalation",
  "appArmorProfile",
  "capabilities",
  "fsGroup",
  "fsGroupChangePolicy",
  "privileged",
  "procMount",
  "readOnlyRootFilesystem",
  "runAsGroup",
  "runAsUser",
  "seLinuxChangePolicy",
  "seLinuxOptions",
  "seccompProfile",
  "supplementalGroups",
  "supplementalGroupsPolicy",
  "sysctls",
]);
const GROUPS = "securityContext.supplementalGroups";
const MAX_CREDENTIAL_SPEC = 64 * 1024;
const NETBIOS_DOMAIN = /^(?!\.)[^\\/:*?"<>|]{1,15}$/u;
const DNS_DOMAIN_PART = /^[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?$/i;

export function checkOperatingSystem(spec: PodSpec, errors: FieldErrors): void {
  if (!spec.os) return;
  const { name } = spec.os;
  if (name !== "linux" && name !== "windows") {
    if (name) errors.notSupported("os", name, ["linux", "windows"]);
    else errors.required("os.name");
    return;
  }

  const unsupported = `a Pod with os.name: ${name} cannot set this`;
  const checkContext = ({ securityContext }: { securityContext?: object }): void => {
    for (const field in securityContext) {
      const isForeign = name === "linux" ? field === "windowsOptions" : LINUX_CONTEXT_FIELDS.has(field);
      if (isForeign) errors.forbidden(`securityContext.${field}`, unsupported);
    }
  };
  checkContext(spec);
  eachContainer(spec, errors, checkContext);
  if (name === "linux") return;
  if (errors.isSentEmpty(GROUPS)) errors.forbidden(GROUPS, unsupported);
  for (const field of LINUX_SPEC_FIELDS) if (spec[field] !== undefined) errors.forbidden(field, unsupported);
}

/** Either all of a Pod's containers are host processes, or none is. */
export function checkHostProcesses(spec: PodSpec, errors: FieldErrors): void {
  const ofPod = spec.securityContext?.windowsOptions?.hostProcess;
  let hostProcesses = 0;
  let others = 0;
  eachContainer(spec, errors, ({ securityContext }) => {
    const own = securityContext?.windowsOptions?.hostProcess ?? ofPod;
    if (ofPod !== undefined && own !== ofPod) {
      errors.invalid("securityContext.windowsOptions.hostProcess", own, `expected the Pod's value, ${ofPod}`);
    }
    if (own) hostProcesses++;
    else others++;
  });
  if (hostProcesses === 0) return;
  if (others > 0) errors.invalid("", undefined, "set hostProcess on all containers, or on none");
  if (!spec.hostNetwork) errors.invalid("hostNetwork", false, "hostProcess containers need hostNetwork: true");
}

export function checkWindowsOptions(options: WindowsSecurityContextOptions, errors: FieldErrors): void {
  const { gmsaCredentialSpecName: specName, gmsaCredentialSpec: spec, runAsUserName } = options;
  if (specName !== undefined) checkName("gmsaCredentialSpecName", specName, dnsSubdomainFault, errors);
  if (spec === "" || byteLength(spec ?? "") > MAX_CREDENTIAL_SPEC) {
    errors.invalid("gmsaCredentialSpec", undefined, "expected from 1 byte to 64 KiB");
  }
  if (runAsUserName !== undefined) checkName("runAsUserName", runAsUserName, userNameFault, errors);
}

function userNameFault(name: string): string | undefined {
  const parts = name.split("\\");
  const user = parts.pop() as string;
  const [domain] = parts;
  if (parts.length > 1 || /[^ -~\u0080-\uffff]/.test(name)) {
    return "expected user or domain\\user, without control characters";
  }
  if (domain !== undefined && !isDomain(domain)) return "expected a NetBIOS or DNS name before the backslash";
  if (/^[. ]*$/.test(user) || /["/:;|=,+*?<>@[\]]/.test(user) || byteLength(user) > 104) {
    return 'expected a user of 1 to 104 characters, not all dots and spaces, and without any of "/:;|=,+*?<>@[]';
  }
  return undefined;
}

function isDomain(name: string): boolean {
  return (
    NETBIOS_DOMAIN.test(name) || (name.length < 256 && name.split(".").every((part) => DNS_DOMAIN_PART.test(part)))
  );
}
