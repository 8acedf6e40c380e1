import type { ServicePort, ServiceSpec } from "kubernetes-types/core/v1.js";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, qualifiedNameFault } from "../../kube/names.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkPort, PROTOCOLS } from "../checks/values.ts";
import { hasNodePorts, isHeadless } from "./traits.ts";

type NamedPort = Partial<Pick<ServicePort, "name" | "protocol" | "appProtocol">>;

const FIRST_NODE_PORT = 30_000;
const LAST_NODE_PORT = 32_767;

export function checkPorts(spec: ServiceSpec, errors: FieldErrors): void {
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
  checkDistinct("ports", ports, "nodePort", ({ nodePort, protocol }) => nodePort && `${nodePort}/${protocol}`, errors);
  checkDistinct("ports", ports, "", ({ port, protocol }) => `${port}/${protocol}`, errors);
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
