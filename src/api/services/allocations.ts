import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import { parseLegacyIp } from "../../kube/values/ip.ts";
import type { Change } from "../storage/history.ts";
import { Pool } from "./pool.ts";

export const SERVICE_CIDR = "10.96.0.0/16";

/** The cluster IPs and node ports that stored Services hold. An address is known by its last two bytes. */
export class Allocations {
  readonly addresses = new Pool(1, 0xfffe, 256);
  readonly ports = new Pool(30_000, 32_767, 86);

  follow({ resource, previous, object }: Change): void {
    if (resource !== "services") return;
    const [before, after] = [previous?.spec as ServiceSpec | undefined, object?.spec as ServiceSpec | undefined];
    this.addresses.replace(addressesOf(before), addressesOf(after));
    this.ports.replace(portsOf(before), portsOf(after));
  }

  /** Whether all that a Service claims anew is still free. Another may have taken it while hooks ran. */
  canGrant(spec: ServiceSpec, old: ServiceSpec | undefined): boolean {
    const [addresses, ports] = [addressesOf(old), new Set(portsOf(old))];
    return (
      addressesOf(spec).every((address) => addresses.includes(address) || this.addresses.isFree(address)) &&
      portsOf(spec).every((port) => ports.has(port) || this.ports.isFree(port))
    );
  }
}

/** 0 for an address outside the range, which is never free. */
export function offsetOf(address: string): number {
  const [a, b, high = 0, low = 0, more] = parseLegacyIp(address) ?? [];
  return a === 10 && b === 96 && more === undefined ? high * 256 + low : 0;
}

export function addressAt(offset: number): string {
  return `10.96.${offset >> 8}.${offset & 0xff}`;
}

export function portsOf(spec: ServiceSpec | undefined): number[] {
  const ports = [...(spec?.ports ?? []).map(({ nodePort }) => nodePort), spec?.healthCheckNodePort];
  return ports.filter((port): port is number => Boolean(port));
}

function addressesOf(spec: ServiceSpec | undefined): number[] {
  return spec?.clusterIP && spec.clusterIP !== "None" ? [offsetOf(spec.clusterIP)] : [];
}
