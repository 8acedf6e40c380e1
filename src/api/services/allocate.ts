import type { Service, ServiceSpec } from "../../../schemas/types/core-v1.ts";
import { familyOf } from "../../kinds/checks/addresses.ts";
import { checkAddresses } from "../../kinds/service/cluster-ips.ts";
import { allocatesNodePorts, hasHealthCheck, hasNodePorts } from "../../kinds/service/traits.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Cluster } from "../cluster.ts";
import { invalid, refusal } from "../errors.ts";
import { addressAt, offsetOf, portsOf, SERVICE_CIDR } from "./allocations.ts";

interface Allocating {
  /** The Service before it was prepared. */
  readonly sent: object;
  readonly old: KubeObject | undefined;
  readonly isDry?: boolean;
}

/** Gives a prepared Service the address and the ports that it lacks. They are taken only once it is stored. */
export function allocate(
  cluster: Cluster,
  service: KubeObject,
  { sent, old: oldService, isDry = false }: Allocating,
): void {
  const [spec, old] = [service.spec as ServiceSpec, oldService?.spec as ServiceSpec | undefined];
  if (spec.type === "ExternalName") return;
  const errors = new FieldErrors();
  errors.at("spec", spec, () => {
    checkAddresses(spec, old, cluster.server.gates, errors);
    if (errors.causes.length === 0) checkFamilies(spec, (sent as Service).spec?.ipFamilies?.length ?? 0, errors);
    if (errors.causes.length === 0 && !old?.clusterIP) allocateAddress(cluster, spec, isDry, errors);
    if (errors.causes.length === 0 && hasNodePorts(spec)) allocatePorts(cluster, spec, old, errors);
  });
  if (errors.causes.length > 0)
    throw invalid({ group: "", kind: "Service" }, service.metadata.name ?? "", errors.causes);
}

/** The first `named` families are the client's. Preparation took the others from the addresses and the policy. */
function checkFamilies(spec: ServiceSpec, named: number, errors: FieldErrors): void {
  const { clusterIP, clusterIPs = [], selector, ipFamilies = [], ipFamilyPolicy } = spec;
  // Its endpoints are managed elsewhere, and may be of either family.
  if (clusterIP === "None" && !selector) return;
  const fault = "this cluster has only IPv4";
  const address = clusterIPs.findIndex((each) => familyOf(each) === "IPv6");
  if (address >= named) {
    errors.invalid(`clusterIPs[${address}]`, clusterIPs[address], fault);
    return;
  }
  if (ipFamilyPolicy === "RequireDualStack") errors.invalid("ipFamilyPolicy", ipFamilyPolicy, fault);
  const family = ipFamilies.slice(0, named).indexOf("IPv6");
  if (family !== -1) errors.invalid(`ipFamilies[${family}]`, "IPv6", fault);
}

function allocateAddress(
  { allocations, server: { random } }: Cluster,
  spec: ServiceSpec,
  isDry: boolean,
  errors: FieldErrors,
): void {
  const { clusterIP } = spec;
  if (!clusterIP) {
    // A dry run shows the address of the range itself, which no Service can have.
    spec.clusterIP = addressAt(isDry ? 0 : (allocations.addresses.pick(random) ?? exhausted("cluster IPs")));
    spec.clusterIPs = [spec.clusterIP];
  } else if (clusterIP !== "None" && !allocations.addresses.isFree(offsetOf(clusterIP))) {
    errors.invalid("clusterIPs", clusterIP, `expected an address in ${SERVICE_CIDR} that no other Service has`);
  }
}

function allocatePorts(
  { allocations, server: { random } }: Cluster,
  spec: ServiceSpec,
  old: ServiceSpec | undefined,
  errors: FieldErrors,
): void {
  const pool = allocations.ports;
  const held = new Set(portsOf(old));
  const isOpen = (port: number): boolean => held.has(port) || pool.isFree(port);
  const fault = `expected a port from ${pool.first} to ${pool.last} that no other Service has`;
  const claimed = new Set(portsOf(spec));
  const pick = (): number => {
    const port = pool.pick(random, claimed) ?? exhausted("node ports");
    claimed.add(port);
    return port;
  };

  // In a new Service, the TCP and UDP entries of one port share a node port.
  const shared = new Map(
    spec.ports?.toReversed().flatMap(({ port, nodePort }) => (nodePort ? [[port, nodePort]] : [])),
  );
  for (const [index, port] of (spec.ports ?? []).entries()) {
    if (!port.nodePort && allocatesNodePorts(spec)) {
      port.nodePort = (old ? undefined : shared.get(port.port)) ?? pick();
      shared.set(port.port, port.nodePort);
    }
    if (!port.nodePort || isOpen(port.nodePort)) continue;
    errors.invalid(`ports[${index}].nodePort`, port.nodePort, fault);
    return;
  }

  if (!hasHealthCheck(spec) || (old && hasHealthCheck(old))) return;
  const port = (spec.healthCheckNodePort ||= pick());
  // The server has no better code for this.
  if (!pool.isFree(port) || spec.ports?.some(({ nodePort }) => nodePort === port)) {
    throw refusal(500, `spec.healthCheckNodePort: ${fault}`);
  }
}

function exhausted(what: string): never {
  throw refusal(500, `the cluster has no ${what} left`);
}
