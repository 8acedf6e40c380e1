import type { LifecycleHandler } from "../../../../schemas/types/core-v1.ts";
import type { DeepReadonly } from "../../../kube/json.ts";
import { containersWhere, contextsWhere, type Subject, type Violation, violation } from "../check.ts";

const HOST_NAMESPACES = ["hostNetwork", "hostPID", "hostIPC"] as const;

export function hostNamespaces({ spec }: Subject): Violation | undefined {
  const shared = HOST_NAMESPACES.filter((field) => spec[field]);
  return shared.length > 0 ? { check: "host namespaces", remedy: `remove ${shared.join(" and ")}` } : undefined;
}

export function hostPorts(subject: Subject): Violation | undefined {
  const culprits = containersWhere(subject, ({ ports }) => ports?.some(({ hostPort }) => hostPort));
  return violation("hostPort", culprits, "remove hostPort from every port");
}

/** A `host` makes the kubelet call any address from the node's network. */
export function probeHosts(subject: Subject): Violation | undefined {
  if (subject.minor < 34) return undefined;
  const culprits = containersWhere(subject, ({ livenessProbe, readinessProbe, startupProbe, lifecycle }) =>
    [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop].some(namesHost),
  );
  return violation("probe or lifecycle host", culprits, "remove host from probes and lifecycle hooks");
}

function namesHost(handler: DeepReadonly<LifecycleHandler> | undefined): boolean {
  return Boolean(handler?.httpGet?.host || handler?.tcpSocket?.host);
}

export function hostProcess(subject: Subject): Violation | undefined {
  const culprits = contextsWhere(subject, ({ windowsOptions }) => windowsOptions?.hostProcess);
  return violation("hostProcess", culprits, "remove securityContext.windowsOptions.hostProcess");
}
