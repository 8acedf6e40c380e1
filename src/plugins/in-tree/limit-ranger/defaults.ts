import type { Container, LimitRangeItem } from "../../../../schemas/types/core-v1.ts";
import { type DeepReadonly, getKey, setKey } from "../../../kube/json.ts";
import type { Kinds } from "../../../kube/objects.ts";
import type { Amounts } from "../../../kube/pods.ts";

/** Fills the gaps in each container's resources, and records them in an annotation as the API server does. */
export function applyDefaults(
  { metadata, spec }: Kinds["v1/Pod"],
  items: readonly DeepReadonly<LimitRangeItem>[],
): void {
  // The server allows one item of each type.
  const item = items.find(({ type }) => type === "Container");
  if (!item) return;
  const notes: string[] = [];
  const fill = (container: Container, noun: string): void => {
    const requests = fillGaps(container, "requests", item.defaultRequest);
    if (requests) notes.push(`${requests} request for ${noun} ${container.name}`);
    const limits = fillGaps(container, "limits", item.default);
    if (limits) notes.push(`${limits} limit for ${noun} ${container.name}`);
  };
  for (const container of spec.containers ?? []) fill(container, "container");
  for (const container of spec.initContainers ?? []) fill(container, "init container");
  if (notes.length === 0) return;
  (metadata.annotations ??= {})["kubernetes.io/limit-ranger"] = `LimitRanger plugin set: ${notes.join("; ")}`;
}

/** Gives the names of the resources that it set. */
function fillGaps(container: Container, side: "requests" | "limits", defaults: Amounts = {}): string {
  const resources = (container.resources ??= {});
  const missing = Object.keys(defaults).filter((name) => getKey(resources[side], name) === undefined);
  for (const name of missing) setKey((resources[side] ??= {}), name, defaults[name] as string);
  return missing.sort().join(", ");
}
