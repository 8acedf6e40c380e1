import { isObject } from "../../kube/json.ts";
import { messageOf } from "../../kube/status.ts";
import { parseQuantity, type Quantity, quantityOf } from "../../kube/values/quantity.ts";
import { Refusal } from "../refusal.ts";
import { BATCH_RESOURCES, type Pod } from "./classes.ts";

const ANNOTATION = "node.koordinator.sh/extended-resource-spec";
const SIDES = ["limits", "requests"] as const;

/** One amount of one container. */
type Entry = readonly [container: string, side: string, resource: string, amount: Quantity];

/** Records the containers' batch resources for Koordinator's node agent, which sees only a Pod's annotations. */
export function annotateResources({ metadata, spec }: Pod): void {
  const wanted: Entry[] = [];
  for (const { name, resources } of spec.containers ?? []) {
    for (const side of SIDES) {
      for (const resource of BATCH_RESOURCES) {
        const amount = resources?.[side]?.[resource];
        if (amount !== undefined) wanted.push([name, side, resource, quantityOf(String(amount))]);
      }
    }
  }
  const current = metadata.annotations?.[ANNOTATION];
  if (areEquivalent(wanted, current === undefined ? [] : parse(current))) return;
  (metadata.annotations ??= {})[ANNOTATION] = wanted.length > 0 ? `{"containers":${print(wanted, 0)}}` : "{}";
}

/** Writes the text itself, as `JSON.stringify` would put a container named "10" after one named "9". */
function print(entries: readonly Entry[], depth: number): string {
  if (depth === 3) return `"${entries[0]?.[3]}"`;
  const keys = [...new Set(entries.map((entry) => entry[depth]))].sort();
  const members = keys.map((key) => {
    const below = entries.filter((entry) => entry[depth] === key);
    return `${JSON.stringify(key)}:${print(below, depth + 1)}`;
  });
  return `{${members.join(",")}}`;
}

function areEquivalent(wanted: readonly Entry[], current: readonly Entry[]): boolean {
  if (wanted.length !== current.length) return false;
  const amounts = new Map(current.map((entry) => [entry.slice(0, 3).join(" "), entry[3]]));
  return wanted.every((entry) => amounts.get(entry.slice(0, 3).join(" "))?.compare(entry[3]) === 0);
}

function parse(text: string): Entry[] {
  try {
    return Object.entries(asMap(asMap(JSON.parse(text)).containers)).flatMap(([name, container]) =>
      SIDES.flatMap((side) =>
        Object.entries(asMap(asMap(container)[side])).map(
          ([resource, amount]): Entry => [name, side, resource, asQuantity(amount)],
        ),
      ),
    );
  } catch (error) {
    throw new Refusal(
      `annotation ${ANNOTATION} cannot be read (${messageOf(error)}): remove it, and it is written anew`,
    );
  }
}

function asMap(value: unknown): { readonly [key: string]: unknown } {
  if (isObject(value) || value === undefined || value === null) return value ?? {};
  throw new Error("expected a JSON object");
}

function asQuantity(value: unknown): Quantity {
  const quantity = typeof value === "object" && value !== null ? undefined : parseQuantity(String(value ?? 0));
  if (!quantity) throw new Error("expected a quantity");
  return quantity;
}
