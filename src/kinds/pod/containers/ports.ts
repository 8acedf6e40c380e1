import type { Container, ContainerPort } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { portNameFault } from "../../../kube/names.ts";
import { checkEnum, checkPort, isRepeat, PROTOCOLS } from "../../checks/values.ts";
import type { PodScope } from "../scope.ts";

export function checkPorts({ ports }: Container, errors: FieldErrors): void {
  if (!ports) return;
  const names = new Set<string>();
  errors.each("ports", ports, ({ name, containerPort, hostPort, protocol }) => {
    const fault = name && portNameFault(name);
    if (fault) errors.invalid("name", name, fault);
    else if (name && isRepeat(names, name)) errors.duplicate("name", name);

    // The server cannot tell 0 from absent in either field.
    if (containerPort) checkPort("containerPort", containerPort, errors);
    else errors.required("containerPort");
    if (hostPort) checkPort("hostPort", hostPort, errors);
    checkEnum("protocol", protocol, PROTOCOLS, errors);
  });
}

/** Gives back `taken` with this container's host ports added. Few Pods have any, so the set is made late. */
export function checkHostPortsAreUnique(
  { ports }: Container,
  taken: Set<string> | undefined,
  errors: FieldErrors,
): Set<string> | undefined {
  errors.each("ports", ports, ({ protocol, hostIP = "", hostPort }) => {
    if (!hostPort) return;
    const address = `${protocol}/${hostIP}/${hostPort}`;
    if (isRepeat((taken ??= new Set()), address)) errors.duplicate("hostPort", address);
  });
  return taken;
}

export function checkHostNetworkPorts(errors: FieldErrors, { spec, pod }: PodScope): void {
  if (!spec.hostNetwork) return;
  const checkMatch = ({ hostPort = 0, containerPort }: ContainerPort): void => {
    // A template may leave hostPort out: each Pod gets it as a default.
    if ((pod || hostPort) && hostPort !== containerPort) {
      errors.invalid("hostPort", hostPort, "with hostNetwork, hostPort must equal containerPort");
    }
  };
  errors.each("containers", spec.containers, ({ ports }) => errors.each("ports", ports, checkMatch));
}
