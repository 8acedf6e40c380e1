import type {
  Container,
  HTTPGetAction,
  Pod,
  PodSpec,
  PodStatus,
  PodTemplateSpec,
  Probe,
} from "../../../schemas/types/core-v1.ts";
import { allContainers } from "../../kube/pods.ts";
import { fillResource, roundResources } from "../checks/resources.ts";
import type { Server } from "../strategy.ts";
import { dropRetiredAnnotations } from "./annotations.ts";
import { defaultPullPolicy } from "./containers/image.ts";
import { httpActionsOf } from "./containers/probes.ts";
import { defaultPodLevelResources } from "./pod-level-defaults.ts";
import { defaultFieldRef, defaultVolume } from "./volumes/defaults.ts";

/** The defaults of a Pod: those of its template, and some that a template leaves to each Pod. */
export function defaultPod(pod: Required<PodTemplateSpec>, server: Server): void {
  const { spec } = pod;
  const { gates } = server;
  for (const container of spec.containers ?? []) defaultPodContainer(container, spec);
  for (const container of spec.initContainers ?? []) defaultPodContainer(container, spec);
  if (gates.PodLevelResources && !gates.PodLevelResourcesFixDefaulting) defaultPodLevelResources(spec);
  if (gates.H2CContainerProbe) {
    for (const action of allContainers(pod).flatMap(httpActionsOf)) action.protocol ??= "HTTP1";
  }
  spec.enableServiceLinks ??= true;
  syncPodIps((pod as Pod).status ?? {});
  if ((spec.terminationGracePeriodSeconds ?? 0) < 0) spec.terminationGracePeriodSeconds = 1;
  defaultTemplate(pod, server);
}

export function defaultTemplate(template: PodTemplateSpec | undefined, { gates }: Server): void {
  const { metadata, spec } = template ?? {};
  dropRetiredAnnotations(metadata);
  if (!spec) return;
  spec.dnsPolicy ??= "ClusterFirst";
  spec.restartPolicy ??= "Always";
  spec.securityContext ??= {};
  spec.terminationGracePeriodSeconds ??= 30;
  spec.schedulerName ??= "default-scheduler";
  // serviceAccount is the field's old name.
  const account = spec.serviceAccountName ?? spec.serviceAccount;
  if (account) spec.serviceAccount = spec.serviceAccountName = account;

  for (const volume of spec.volumes ?? []) defaultVolume(volume, gates);
  spec.initContainers?.forEach(defaultContainer);
  spec.containers?.forEach(defaultContainer);
  spec.ephemeralContainers?.forEach(defaultContainer);
  roundResources(spec.overhead);
  roundResources(spec.resources?.limits);
  roundResources(spec.resources?.requests);
}

function defaultContainer(container: Container): void {
  container.terminationMessagePath ??= "/dev/termination-log";
  container.terminationMessagePolicy ??= "File";
  container.imagePullPolicy ??= defaultPullPolicy(container.image);
  for (const port of container.ports ?? []) port.protocol ??= "TCP";
  for (const { valueFrom } of container.env ?? []) {
    if (valueFrom) defaultFieldRef(valueFrom);
    if (valueFrom?.fileKeyRef) valueFrom.fileKeyRef.optional ??= false;
  }
  roundResources(container.resources?.limits);
  roundResources(container.resources?.requests);
  defaultProbe(container.livenessProbe);
  defaultProbe(container.readinessProbe);
  defaultProbe(container.startupProbe);
  defaultHttpGet(container.lifecycle?.postStart?.httpGet);
  defaultHttpGet(container.lifecycle?.preStop?.httpGet);
}

function defaultProbe(probe: Probe | undefined): void {
  if (!probe) return;
  probe.timeoutSeconds ??= 1;
  probe.periodSeconds ??= 10;
  probe.successThreshold ??= 1;
  probe.failureThreshold ??= 3;
  defaultHttpGet(probe.httpGet);
  if (probe.grpc) probe.grpc.service ??= "";
}

function defaultHttpGet(action: HTTPGetAction | undefined): void {
  if (!action) return;
  action.path ??= "/";
  action.scheme ??= "HTTP";
}

function defaultPodContainer({ resources, ports }: Container, { hostNetwork }: PodSpec): void {
  for (const name in resources?.limits) {
    fillResource((resources.requests ??= {}), name, resources.limits[name] as string);
  }
  if (!hostNetwork) return;
  for (const port of ports ?? []) if (port.containerPort) port.hostPort ??= port.containerPort;
}

/** podIP is the first of podIPs, and wins if they differ. */
function syncPodIps(status: PodStatus): void {
  if (status.podIP && status.podIP !== status.podIPs?.[0]?.ip) status.podIPs = [{ ip: status.podIP }];
  if (status.podIPs?.[0]?.ip) status.podIP = status.podIPs[0].ip;
}
