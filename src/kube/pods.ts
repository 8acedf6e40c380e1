import type { Container, PodSpec } from "../../schemas/types/core-v1.ts";
import type { ObjectMeta } from "../../schemas/types/meta-v1.ts";
import type { DeepReadonly } from "./json.ts";
import { type Quantity, quantityOf } from "./values/quantity.ts";

/** An amount of each resource, by its name. */
type ResourceTotals = Map<string, Quantity>;

type Spec = DeepReadonly<PodSpec>;

/** Quantities by the name of their resource. */
export type Amounts = { readonly [resource: string]: string };

export const MIRROR_ANNOTATION = "kubernetes.io/config.mirror";

/** The API's copy of a static Pod, which a kubelet runs from a file. */
export function isMirrorPod({ annotations }: DeepReadonly<ObjectMeta>): boolean {
  return annotations?.[MIRROR_ANNOTATION] !== undefined;
}

/** The init, regular and ephemeral containers of a Pod or pod template, in that order. */
export function allContainers(pod: { readonly spec?: PodSpec }): Container[];
export function allContainers(pod: { readonly spec?: Spec }): DeepReadonly<Container>[];
export function allContainers({ spec }: { readonly spec?: Spec }): DeepReadonly<Container>[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? []), ...(spec?.ephemeralContainers ?? [])];
}

/** An init container that keeps running beside the regular ones. */
export function isSidecar(initContainer: DeepReadonly<Container>): boolean {
  return initContainer.restartPolicy === "Always";
}

/** Whether `spec.resources` can set this resource for the Pod as a whole. */
export function isPodLevelResource(name: string): boolean {
  return name === "cpu" || name === "memory" || name.startsWith("hugepages-");
}

/** What the scheduler counts: `spec.resources` where it is set, else the containers' total, plus the overhead. */
export function podTotals(spec: Spec, side: "requests" | "limits"): ResourceTotals {
  const totals = containerTotals(spec, side);
  for (const [name, amount] of Object.entries(spec.resources?.[side] ?? {})) {
    if (isPodLevelResource(name)) totals.set(name, quantityOf(amount));
  }
  for (const [name, amount] of Object.entries(spec.overhead ?? {})) {
    // Overhead does not put a limit on what had none.
    if (side === "requests" || totals.get(name)?.sign) addAmount(totals, name, amount);
  }
  return totals;
}

/** The most that the containers use at one time: each init container runs beside the sidecars that precede it. */
export function containerTotals(spec: Spec, side: "requests" | "limits"): ResourceTotals {
  const totals: ResourceTotals = new Map();
  for (const container of spec.containers ?? []) add(totals, container.resources?.[side]);
  if (!spec.initContainers) return totals;

  const sidecars: ResourceTotals = new Map();
  const initPeak: ResourceTotals = new Map();
  for (const container of spec.initContainers) {
    const own = container.resources?.[side];
    if (isSidecar(container)) add(totals, own);
    raise(initPeak, add(isSidecar(container) ? sidecars : new Map(sidecars), own));
  }
  return raise(totals, initPeak);
}

function add(totals: ResourceTotals, list: Amounts | undefined): ResourceTotals {
  for (const name in list) addAmount(totals, name, list[name]);
  return totals;
}

function addAmount(totals: ResourceTotals, name: string, amount: string | undefined): void {
  const quantity = quantityOf(amount);
  totals.set(name, totals.get(name)?.add(quantity) ?? quantity);
}

function raise(totals: ResourceTotals, floor: ResourceTotals): ResourceTotals {
  for (const [name, amount] of floor) {
    const current = totals.get(name);
    if (!current || amount.compare(current) > 0) totals.set(name, amount);
  }
  return totals;
}
