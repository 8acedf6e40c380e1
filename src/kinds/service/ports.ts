import type { ServicePort, ServiceSpec } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, qualifiedNameFault } from "../../kube/names.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkPort, PROTOCOLS } from "../checks/values.ts";
import { allocatesNodePorts, hasHealthCheck, hasNodePorts, isHeadless } from "./traits.ts";

type NamedPort = Partial<Pick<ServicePort, "name" | "protocol" | "appProtocol">>;

const FIRST_NODE_PORT = 30_000;
const LAST_NODE_PORT = 32_767;

export function checkPorts(spec: ServiceSpec, isNew: boolean, errors: FieldErrors): void {
  const { type, ports = [] } = spec;
  if (ports.length === 0 && type !== "ExternalName" && !isHeadless(spec)) {
    errors.required("ports", "only a headless or ExternalName Service can do without ports");
  }
  errors.each("ports", ports, (port) => {
    checkNamedPort(port, ports.length > 1, errors);
    checkPort("port", port.port, errors);
    checkPort("targetPort", port.targetPort, errors);
    if (port.nodePort && type === "ClusterIP") errors.forbidden("nodePort", "needs type NodePort or LoadBalancer");
  });
  checkDistinct("ports", ports, "name", ({ name }) => name, errors);
  // In a new Service, ports with the same number are given the same node port.
  const isShared = isNew && allocatesNodePorts(spec);
  const asked = new Map(ports.flatMap(({ port, nodePort }) => (nodePort ? [[port, nodePort]] : [])));
  const nodePortOf = ({ nodePort, port, protocol }: ServicePort): string | undefined =>
    nodePort || isShared ? `${nodePort ?? asked.get(port) ?? `the one for ${port}`}/${protocol}` : undefined;
  checkDistinct("ports", ports, "nodePort", nodePortOf, errors);
  checkDistinct("ports", ports, "", ({ port, protocol }) => `${port}/${protocol}`, errors);
}

/** A node port serves one port number, in any number of protocols. The server stops at the first clash. */
export function checkNodePortsAreFree(spec: ServiceSpec, errors: FieldErrors): void {
  if (!hasNodePorts(spec)) return;
  const served = new Map<number, number>();
  for (const [index, { port, nodePort }] of (spec.ports ?? []).entries()) {
    if (!nodePort) continue;
    const other = served.get(nodePort) ?? port;
    if (other !== port) {
      errors.invalid(`ports[${index}].nodePort`, nodePort, `port ${other} of this Service already has it`);
      return;
    }
    served.set(nodePort, port);
  }
}

/** Whatever a cluster's range is, it holds only real ports. A dry run takes any number without asking the range. */
export function checkNodePortsExist(spec: ServiceSpec, isDryRun: boolean, errors: FieldErrors): void {
  if (!hasNodePorts(spec)) return;
  if (!isDryRun) {
    errors.each("ports", spec.ports, ({ nodePort }) => nodePort && checkPort("nodePort", nodePort, errors));
  } else if (
    hasHealthCheck(spec) &&
    !spec.healthCheckNodePort &&
    spec.ports?.some(({ nodePort = 0 }) => nodePort >= 65_535)
  ) {
    errors.invalid(
      "healthCheckNodePort",
      undefined,
      "a dry run gives it the number after the highest node port, which is no port",
    );
  }
}

/** What the ports of Services, Endpoints and EndpointSlices share. */
export function checkNamedPort(
  { name, protocol, appProtocol }: NamedPort,
  needsName: boolean,
  errors: FieldErrors,
): void {
  if (name) checkName("name", name, dnsLabelFault, errors);
  else if (needsName) errors.required("name", "each port needs a name when there are several");
  checkEnum("protocol", protocol, PROTOCOLS, errors);
  if (appProtocol !== undefined) checkName("appProtocol", appProtocol, qualifiedNameFault, errors);
}

/** The range is a flag of the API server, so a port outside the usual one is no certain fault. */
export function warnOfNodePorts(spec: ServiceSpec, write: { warn(message: string): void }): void {
  if (!hasNodePorts(spec)) return;
  spec.ports?.forEach(({ nodePort }, index) => {
    if (!nodePort || (nodePort >= FIRST_NODE_PORT && nodePort <= LAST_NODE_PORT)) return;
    const range = `${FIRST_NODE_PORT}-${LAST_NODE_PORT}`;
    write.warn(
      `spec.ports[${index}].nodePort: ${nodePort} is outside ${range}, the range that clusters allow by default`,
    );
  });
}
