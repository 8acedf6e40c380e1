import type { Container, HTTPGetAction, PodSpec, PodTemplateSpec, Probe } from "../../../schemas/types/core-v1.ts";
import { getKey, setKey } from "../../kube/json.ts";
import { containerTotals, isPodLevelResource } from "../../kube/pods.ts";
import { isHugePages, type ResourceList, roundResources } from "../checks/resources.ts";
import type { Server } from "../strategy.ts";
import { dropRetiredAnnotations } from "./annotations.ts";
import { defaultPullPolicy } from "./containers/image.ts";
import { defaultFieldRef, defaultVolume } from "./volumes/defaults.ts";

/** The defaults of a Pod: those of its template, and some that a template leaves to each Pod. */
export function defaultPod(pod: Required<PodTemplateSpec>, server: Server): void {
  const { spec } = pod;
  for (const container of spec.containers ?? []) defaultPodContainer(container, spec);
  for (const container of spec.initContainers ?? []) defaultPodContainer(container, spec);
  if (server.gates.PodLevelResources) defaultPodLevelResources(spec);
  spec.enableServiceLinks ??= true;
  if ((spec.terminationGracePeriodSeconds ?? 0) < 0) spec.terminationGracePeriodSeconds = 1;
  defaultTemplate(pod);
}

export function defaultTemplate({ metadata, spec }: PodTemplateSpec = {}): void {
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

  spec.volumes?.forEach(defaultVolume);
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
  for (const { valueFrom } of container.env ?? []) if (valueFrom) defaultFieldRef(valueFrom);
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
  for (const name in resources?.limits) fill((resources.requests ??= {}), name, resources.limits[name] as string);
  if (!hostNetwork) return;
  for (const port of ports ?? []) if (port.containerPort) port.hostPort ??= port.containerPort;
}

function defaultPodLevelResources(spec: PodSpec): void {
  const { resources } = spec;
  if (!resources?.limits && !resources?.requests) return;
  for (const [name, total] of containerTotals(spec, "limits")) {
    if (isHugePages(name) && !resources.requests?.[name]) fill((resources.limits ??= {}), name, total.toString());
  }
  if (!resources.limits) return;
  for (const [name, total] of containerTotals(spec, "requests")) {
    if (name === "cpu" || name === "memory") fill((resources.requests ??= {}), name, total.toString());
  }
  for (const [name, limit] of Object.entries(resources.limits)) {
    if (isPodLevelResource(name)) fill((resources.requests ??= {}), name, limit);
  }
}

function fill(list: ResourceList, name: string, amount: string): void {
  if (getKey(list, name) === undefined) setKey(list, name, amount);
}
