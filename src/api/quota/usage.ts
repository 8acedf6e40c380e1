// What one object costs, under the names by which a quota can limit it.
import type { PersistentVolumeClaim, ServiceSpec } from "../../../schemas/types/core-v1.ts";
import type { Kinds, KubeObject } from "../../kube/objects.ts";
import { podTotals } from "../../kube/pods.ts";
import { Quantity, quantityOf } from "../../kube/values/quantity.ts";

/** Amounts by their names in a quota. */
export type Usage = Map<string, Quantity>;

export type Pod = Kinds["v1/Pod"] & KubeObject;
export type Claim = PersistentVolumeClaim & KubeObject;

interface DeviceRequest {
  readonly deviceClassName?: string;
  readonly allocationMode?: string;
  readonly count?: number;
  readonly exactly?: DeviceRequest;
  readonly firstAvailable?: readonly DeviceRequest[];
}

export const ZERO: Quantity = new Quantity(0n);
const ONE = new Quantity(1n);

const CLAIMS = "persistentvolumeclaims";
const DEVICE_CLAIMS = "resourceclaims.resource.k8s.io";
const BY_STORAGE_CLASS = ".storageclass.storage.k8s.io/";
const BY_DEVICE_CLASS = ".deviceclass.resource.k8s.io/devices";
const COMPUTE = ["cpu", "memory", "ephemeral-storage"];
/** These can be counted without `count/` before them. */
const SHORT_COUNTS = ["configmaps", CLAIMS, "pods", "replicationcontrollers", "resourcequotas", "secrets", "services"];
/** What a request for all devices of a class is charged. */
const MOST_DEVICES = 32;

/** The resource, as storage names it, whose objects use up what a quota calls `name`. */
export function resourceLimitedBy(name: string): string | undefined {
  if (name.startsWith("count/")) return name.slice("count/".length);
  if (SHORT_COUNTS.includes(name)) return name;
  if (name === "services.nodeports" || name === "services.loadbalancers") return "services";
  if (name === "requests.storage" || name.includes(BY_STORAGE_CLASS)) return CLAIMS;
  if (name.endsWith(BY_DEVICE_CLASS)) return DEVICE_CLAIMS;
  const isExtended = /^requests\..*\//.test(name) && !name.includes("kubernetes.io/");
  const isCompute = COMPUTE.includes(name.replace(/^(requests|limits)\./, "")) || /^(requests\.)?hugepages-/.test(name);
  return isExtended || isCompute ? "pods" : undefined;
}

/** It may have names that no quota can limit, and that are never read. */
export function usageOf(resource: string, object: KubeObject, now: Date): Usage {
  const usage: Usage = new Map([[`count/${resource}`, ONE]]);
  if (resource === "pods" && isFinished(object as Pod, now)) return usage;
  usage.set(resource, ONE);
  if (resource === "pods") addPod(usage, object as Pod);
  else if (resource === "services") addService(usage, object.spec as ServiceSpec);
  else if (resource === CLAIMS) addClaim(usage, object as Claim);
  else if (resource === DEVICE_CLAIMS) addDevices(usage, object);
  return usage;
}

/** A Pod that has outstayed its grace period no longer counts, as its node may be gone. */
function isFinished({ metadata, status }: Pod, now: Date): boolean {
  const { deletionTimestamp = "", deletionGracePeriodSeconds } = metadata;
  const end = Date.parse(deletionTimestamp ?? "") + Number(deletionGracePeriodSeconds) * 1000;
  return status?.phase === "Succeeded" || status?.phase === "Failed" || now.getTime() > end;
}

function addPod(usage: Usage, { spec }: Pod): void {
  for (const [name, amount] of podTotals(spec, "requests")) usage.set(name, amount).set(`requests.${name}`, amount);
  for (const [name, amount] of podTotals(spec, "limits")) usage.set(`limits.${name}`, amount);
}

function addService(usage: Usage, { type, ports = [], allocateLoadBalancerNodePorts }: ServiceSpec): void {
  if (type !== "NodePort" && type !== "LoadBalancer") return;
  const exposed = allocateLoadBalancerNodePorts === false ? ports.filter(({ nodePort }) => nodePort) : ports;
  usage.set("services.nodeports", new Quantity(BigInt(exposed.length)));
  if (type === "LoadBalancer") usage.set("services.loadbalancers", ONE);
}

function addClaim(usage: Usage, { metadata, spec, status }: Claim): void {
  const asked = quantityOf(spec?.resources?.requests?.storage).roundUp(0);
  const allocated = quantityOf(status?.allocatedResources?.storage).roundUp(0);
  const storage = allocated.compare(asked) > 0 ? allocated : asked;
  usage.set("requests.storage", storage);
  const className = metadata.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec?.storageClassName;
  if (!className) return;
  usage.set(className + BY_STORAGE_CLASS + CLAIMS, ONE).set(`${className + BY_STORAGE_CLASS}requests.storage`, storage);
}

/** Of a request's alternatives, each class is charged its largest. */
function addDevices(usage: Usage, { spec }: KubeObject): void {
  for (const request of (spec as { devices?: { requests?: DeviceRequest[] } }).devices?.requests ?? []) {
    const most = new Map<string, number>();
    for (const { deviceClassName, allocationMode, count } of request.firstAvailable ?? [request.exactly ?? request]) {
      const name = deviceClassName + BY_DEVICE_CLASS;
      most.set(name, Math.max(most.get(name) ?? 0, allocationMode === "All" ? MOST_DEVICES : Number(count ?? 1)));
    }
    for (const [name, count] of most) usage.set(name, (usage.get(name) ?? ZERO).add(new Quantity(BigInt(count))));
  }
}
