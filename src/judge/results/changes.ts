import { type PathStep, printPath } from "../../kube/field-errors.ts";
import { copy, getKey, isObject, type Json, type JsonObject, setKey } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { PatchOperation } from "../../patch/diff.ts";
import type { TraceEntry } from "../../pipeline/events.ts";
import type { Actor } from "../../pipeline/findings.ts";
import type { Edit } from "./result.ts";

/** What each step did to `sent`, and the outcome. What the server assigns as it stores an object is left out. */
export function replay(
  sent: KubeObject,
  trace: readonly TraceEntry[],
): { object: KubeObject; steps: { by: Actor; edits: Edit[] }[] } {
  const object = copy(sent);
  const steps = trace
    .filter(({ actor }) => actor.type !== "server" || actor.name !== "preparation")
    .map(({ actor, patch }) => {
      const edits = patch.flatMap((operation) => apply(object as JsonObject, operation));
      return { by: actor, edits: actor.type === "server" ? edits.filter(isWorthShowing) : edits };
    });
  return { object, steps: steps.filter(({ edits }) => edits.length > 0) };
}

function apply(root: JsonObject, operation: PatchOperation): Edit[] {
  const steps: PathStep[] = [];
  let parent: Json | undefined;
  let current: Json | undefined = root;
  for (const segment of operation.path.split("/").slice(1)) {
    const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
    parent = current;
    steps.push(Array.isArray(parent) ? Number(key) : key);
    current = getKey(parent as JsonObject, key);
  }
  const last = steps.at(-1) as PathStep;
  const from = operation.op === "add" ? undefined : current;
  const to = operation.op === "remove" ? undefined : operation.value;
  if (Array.isArray(parent)) {
    parent.splice(last as number, from === undefined ? 0 : 1, ...(to === undefined ? [] : [copy(to)]));
  } else if (to === undefined) delete (parent as JsonObject)[last];
  else setKey(parent as JsonObject, last as string, copy(to));
  return editsAt(steps, from, to);
}

/** A new map is shown by its leaves: `metadata.labels.team`, not `metadata.labels`. */
function editsAt(steps: readonly PathStep[], from: Json | undefined, to: Json | undefined): Edit[] {
  const entries = isObject(to) && from === undefined && typeof steps.at(-1) === "string" ? Object.entries(to) : [];
  if (entries.length > 0) return entries.flatMap(([key, value]) => editsAt([...steps, key], undefined, value));
  return [{ field: printPath(steps), from, to }];
}

/** Decoding adds empty structs and drops zero values, which tells a reader nothing. */
function isWorthShowing({ field, from, to }: Edit): boolean {
  if (
    /^(?:status\b|metadata\.(?:namespace|uid|generation|creationTimestamp|resourceVersion|managedFields))/.test(field)
  )
    return false;
  const value = to === undefined ? from : to;
  if (typeof value === "object") return value !== null && Object.keys(value).length > 0;
  return to !== undefined || Boolean(value);
}
