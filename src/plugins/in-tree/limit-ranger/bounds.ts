import type { LimitRangeItem, PersistentVolumeClaimSpec, PodSpec } from "../../../../schemas/types/core-v1.ts";
import { type DeepReadonly, getKey } from "../../../kube/json.ts";
import { type Amounts, containerTotals } from "../../../kube/pods.ts";
import { type Quantity, quantityOf } from "../../../kube/values/quantity.ts";

type Item = DeepReadonly<LimitRangeItem>;
type Lookup = (resource: string) => Quantity | undefined;
type Counts = Readonly<Record<"request" | "limit" | "bound", bigint>>;

const MOST_IN_THOUSANDTHS = (2n ** 63n - 1n) / 1000n;

/** What a container, a Pod or a claim asks for. */
interface Usage {
  readonly owner: string;
  readonly request: Lookup;
  /** Absent for a claim, whose request stands for its limit. */
  readonly limit?: Lookup;
}

export function podFaults(spec: DeepReadonly<PodSpec>, item: Item): string[] {
  if (item.type === "Pod") {
    return boundFaults(
      { owner: "the pod", request: podTotal(spec, "requests"), limit: podTotal(spec, "limits") },
      item,
    );
  }
  if (item.type !== "Container") return [];
  return [...spec.containers, ...(spec.initContainers ?? [])].flatMap(({ name, resources }) => {
    const owner = `container "${name}"`;
    return boundFaults({ owner, request: lookupIn(resources?.requests), limit: lookupIn(resources?.limits) }, item);
  });
}

export function claimFaults({ resources }: DeepReadonly<PersistentVolumeClaimSpec>, item: Item): string[] {
  if (item.type !== "PersistentVolumeClaim") return [];
  return boundFaults({ owner: "the claim", request: lookupIn(resources?.requests) }, item);
}

function lookupIn(amounts: Amounts | undefined): Lookup {
  return (resource) => {
    const amount = getKey(amounts, resource);
    return amount === undefined ? undefined : quantityOf(amount);
  };
}

/** Unlike the scheduler, LimitRanger counts neither the overhead nor pod-level huge pages. */
function podTotal(spec: DeepReadonly<PodSpec>, side: "requests" | "limits"): Lookup {
  const totals = containerTotals(spec, side);
  const podLevel = lookupIn(spec.resources?.[side]);
  return (resource) =>
    (resource === "cpu" || resource === "memory" ? podLevel(resource) : undefined) ?? totals.get(resource);
}

function boundFaults(
  { owner, request, limit }: Usage,
  { min = {}, max = {}, maxLimitRequestRatio = {} }: Item,
): string[] {
  const faults: string[] = [];
  const report = (resource: string, side: string, amount: Quantity | undefined, bound: string): void => {
    faults.push(`${owner} needs a ${resource} ${side} of ${bound}, but has ${amount ?? "none"}`);
  };

  for (const [resource, least] of Object.entries(min)) {
    const [requested, limited] = [request(resource), limit?.(resource)];
    const counts = countsOf(requested, limited, least);
    if (!requested || counts.request < counts.bound) {
      report(resource, "request", requested, `at least ${least}`);
    } else if (limited && counts.limit < counts.bound) {
      report(resource, "limit", limited, `at least ${least}`);
    }
  }
  for (const [resource, most] of Object.entries(max)) {
    const [requested, limited] = [request(resource), (limit ?? request)(resource)];
    const counts = countsOf(requested, limited, most);
    if (!limited || counts.limit > counts.bound) {
      report(resource, limit ? "limit" : "request", limited, `at most ${most}`);
    } else if (requested && counts.request > counts.bound) {
      report(resource, "request", requested, `at most ${most}`);
    }
  }
  if (!limit) return faults;
  for (const [resource, ratio] of Object.entries(maxLimitRequestRatio)) {
    const [requested, limited] = [request(resource), limit(resource)];
    const counts = countsOf(requested, limited, ratio);
    if (counts.request === 0n) report(resource, "request", requested, "more than 0");
    else if (counts.limit === 0n || exceedsRatio(counts, quantityOf(ratio))) {
      report(resource, "limit", limited, `at most ${ratio} times its request of ${requested}`);
    }
  }
  return faults;
}

/** As the server compares them: in thousandths if all three fit 64 bits so, and else in whole units, which may wrap. */
function countsOf(request: Quantity | undefined, limit: Quantity | undefined, bound: string): Counts {
  const amounts = [request, limit, quantityOf(bound)];
  const exponent = amounts.some((amount) => amount && amount.count(0) > MOST_IN_THOUSANDTHS) ? 0 : -3;
  const [requested = 0n, limited = 0n, bounded = 0n] = amounts.map((amount) => amount?.count(exponent));
  return { request: requested, limit: limited, bound: bounded };
}

/** In floating point, as on the server, so that a ratio exactly on the bound gets the same answer. */
function exceedsRatio({ limit, request }: Counts, ratio: Quantity): boolean {
  return (Number(limit) / Number(request)) * 1000 > Number(ratio.milliValue());
}
