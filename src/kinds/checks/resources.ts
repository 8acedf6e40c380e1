import type { FieldErrors, PathStep } from "../../kube/field-errors.ts";
import { getKey, setKey } from "../../kube/json.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import { quantityOf } from "../../kube/values/quantity.ts";

export type ResourceList = { [name: string]: string };

const COUNTED_RESOURCES = new Set([
  "pods",
  "resourcequotas",
  "services",
  "replicationcontrollers",
  "secrets",
  "configmaps",
  "persistentvolumeclaims",
  "services.nodeports",
  "services.loadbalancers",
]);
const CONTAINER_RESOURCES = ["cpu", "memory", "ephemeral-storage"];
const STANDARD_RESOURCES = new Set([
  ...COUNTED_RESOURCES,
  ...CONTAINER_RESOURCES.flatMap((name) => [name, `requests.${name}`, `limits.${name}`]),
  "storage",
  "requests.storage",
]);

/** The default of every resource list: amounts are rounded up to thousandths. */
export function roundResources(list: ResourceList | undefined): void {
  for (const name in list) {
    const amount = list[name] as string;
    if (/[nu.]|e-/.test(amount)) setKey(list, name, quantityOf(amount).roundUp(-3).toString());
  }
}

export function isHugePages(name: string): boolean {
  return name.startsWith("hugepages-");
}

/** Kubernetes' own resources, as opposed to extended ones. */
export function isNativeResource(name: string): boolean {
  return !name.includes("/") || name.includes("kubernetes.io/");
}

/** Whether a request may be lower than its limit. */
export function allowsOvercommit(name: string): boolean {
  return isNativeResource(name) && !isHugePages(name);
}

export function isExtendedResource(name: string): boolean {
  return !isNativeResource(name) && !name.startsWith("requests.") && !qualifiedNameFault(`requests.${name}`);
}

export function resourceNameFault(name: string): string | undefined {
  if (STANDARD_RESOURCES.has(name)) return undefined;
  const isKnown = name.includes("/") || isHugePages(name) || name.startsWith("requests.hugepages-");
  if (isKnown) return qualifiedNameFault(name);
  return 'expected a standard resource, or one with a domain such as "example.com/gpu"';
}

export function containerResourceNameFault(name: string): string | undefined {
  if (CONTAINER_RESOURCES.includes(name)) return undefined;
  if (name.includes("/") ? isNativeResource(name) || isExtendedResource(name) : isHugePages(name)) {
    return qualifiedNameFault(name);
  }
  return 'expected cpu, memory, ephemeral-storage, hugepages-<size> or an extended resource such as "example.com/gpu"';
}

/** No amount is negative, and objects and devices come in whole numbers. */
export function checkResourceAmount(step: PathStep, name: string, amount: string, errors: FieldErrors): void {
  if (amount.startsWith("-") && quantityOf(amount).sign < 0) errors.invalid(step, amount, "expected 0 or more");
  if ((COUNTED_RESOURCES.has(name) || isExtendedResource(name)) && !quantityOf(amount).seemsWhole()) {
    errors.invalid(step, amount, "expected a whole number, below 9P");
  }
}

/** Sets an amount that the list lacks. */
export function fillResource(list: ResourceList, name: string, amount: string): void {
  if (getKey(list, name) === undefined) setKey(list, name, amount);
}
