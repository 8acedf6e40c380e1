// Where a Service's or an Ingress's load balancer can be reached.

import type { LoadBalancerIngress, ServiceStatus } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds, ObjectHeader } from "../../kube/objects.ts";
import { parseLegacyIp } from "../../kube/values/ip.ts";
import { warnOfIp } from "../advice/addresses.ts";
import type { Advice } from "../advice/advice.ts";
import { ipRule } from "../checks/addresses.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkEnum, checkName } from "../checks/values.ts";
import { defineStatus } from "../define-status.ts";
import type { Write } from "../strategy.ts";

type Balanced = ObjectHeader & { status?: ServiceStatus };

const PATH = "status.loadBalancer.ingress";

const GATED_FIELDS: readonly GatedFields<Balanced>[] = [
  { gate: "LoadBalancerIPMode", fields: ["ipMode"], holders: (service) => pointsOf(service) ?? [] },
];

export const serviceStatus = defineStatus<Kinds["v1/Service"]>({
  prepare: (service, old, { server }) => dropDisabled(GATED_FIELDS, service, old, server.gates),

  checkUpdate(service, old, errors, write) {
    const points = pointsOf(service);
    const mayHavePoints = service.spec.type === "LoadBalancer" || write.server.gates.AllowServiceLBStatusOnNonLB;
    if (points && !mayHavePoints) errors.forbidden(PATH, "needs type: LoadBalancer");
    else {
      checkPoints(service, old, errors, write);
      if (write.server.gates.LoadBalancerIPMode) errors.each(PATH, points, checkIpMode);
    }
  },
  warnings: warnOfPoints,
});

export const ingressStatus = defineStatus<Balanced>({ checkUpdate: checkPoints, warnings: warnOfPoints });

function pointsOf({ status }: Balanced): LoadBalancerIngress[] | undefined {
  return status?.loadBalancer?.ingress;
}

function checkPoints(object: Balanced, old: Balanced, errors: FieldErrors, { server }: Write<unknown>): void {
  const addressRule = ipRule(
    server.gates,
    pointsOf(old)?.map(({ ip }) => ip),
  );
  errors.each(PATH, pointsOf(object), ({ ip, hostname }) => {
    if (ip) checkName("ip", ip, addressRule, errors);
    if (hostname) checkName("hostname", hostname, hostnameFault, errors);
  });
}

function hostnameFault(name: string): string | undefined {
  return parseLegacyIp(name) ? "an address belongs in ip" : dnsSubdomainFault(name);
}

function checkIpMode({ ip, ipMode }: LoadBalancerIngress, errors: FieldErrors): void {
  if (!ip && ipMode !== undefined) errors.forbidden("ipMode", "needs ip");
  else if (ip && ipMode === undefined) errors.required("ipMode", "ip needs it");
  else checkEnum("ipMode", ipMode, ["Proxy", "VIP"], errors);
}

function warnOfPoints(object: Balanced, advice: Advice, { server }: Write<unknown>): void {
  if (server.gates.warnsOfAddressSpelling) advice.each(PATH, pointsOf(object), ({ ip }) => warnOfIp("", ip, advice));
}
