import type { Container } from "../../../schemas/types/core-v1.ts";
import { allContainers } from "../../kube/pods.ts";
import { Quantity, quantityOf } from "../../kube/values/quantity.ts";
import { classOf, type Pod, qosOf } from "./classes.ts";

/** Moves a batch or mid Pod's CPU and memory to the resources that Koordinator reclaims for its class. */
export function translateResources(pod: Pod): void {
  let tier = classOf(pod);
  const qos = qosOf(pod);
  if (tier === "none" && (qos === "BE" || (qos === "none" && isBestEffort(pod)))) tier = "batch";
  if (tier !== "batch" && tier !== "mid") return;
  // The overhead stays as it is: the API server refuses one that differs from its RuntimeClass's.
  for (const container of allContainers(pod)) {
    translate(container, "cpu", `kubernetes.io/${tier}-cpu`);
    translate(container, "memory", `kubernetes.io/${tier}-memory`);
  }
}

function translate({ resources }: Container, from: "cpu" | "memory", to: string): void {
  if (!resources) return;
  for (const amounts of [resources.requests, resources.limits]) {
    if (amounts?.[from] === undefined) continue;
    // A profile's patch may have written a number.
    const amount = quantityOf(String(amounts[from]));
    amounts[to] = String(from === "cpu" ? new Quantity(amount.milliValue()) : amount);
    delete amounts[from];
  }
  const limit = resources.limits?.[to];
  if (limit !== undefined) (resources.requests ??= {})[to] ??= limit;
}

function isBestEffort(pod: Pod): boolean {
  return [pod.spec, ...allContainers(pod)]
    .flatMap(({ resources }) => [resources?.requests, resources?.limits])
    .every((amounts) => quantityOf(amounts?.cpu).sign <= 0 && quantityOf(amounts?.memory).sign <= 0);
}
