// The `scale` subresource: a view of one count in a workload or a custom resource, its parent.

import type { Scale as ScaleFields } from "../../../schemas/types/autoscaling-v1.ts";
import type { LabelSelector } from "../../../schemas/types/meta-v1.ts";
import { copy, getKey, isObject, type Json, type JsonObject, overwrite, setKey } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { KubeObject, ObjectHeader } from "../../kube/objects.ts";
import { formatSelector } from "../../kube/selector.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { checkNonNegative } from "../checks/values.ts";
import { checkMetadata } from "../metadata.ts";
import type { Strategy } from "../strategy.ts";

export type Scale = ObjectHeader & ScaleFields;

const BUILT_IN_PATHS = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };

/** For a built-in parent. A custom resource's Scale is held only to the rules of its parent. */
export const scale: Strategy = {
  check(object, errors, { sent }) {
    // The server resets only the generation of what it stores, so a Scale's is checked as it was sent.
    checkNonNegative("metadata.generation", (sent as Partial<Scale> | undefined)?.metadata?.generation, errors);
    errors.at("metadata", object.metadata, (metadata) => checkMetadata(metadata, dnsSubdomainFault, errors));
    checkNonNegative("spec.replicas", replicasIn(object), errors);
  },
};

/** The strategy for a Scale whose parent is known. That gets the count, and is held to `rules`, those of its kind. */
export function scaleThrough(parent: KubeObject, kind: KindSchema, rules: Strategy): Strategy {
  return {
    check(object, errors, write) {
      if (!kind.custom) scale.check(object, errors, write);
      if (errors.causes.length > 0) return;
      const scaled = withReplicas(parent, kind, replicasIn(object));
      const parentWrite = { ...write, old: parent, schema: kind.root };
      rules.prepare?.(scaled, parentWrite);
      rules.check(scaled, errors, parentWrite);
      if (errors.causes.length === 0) rules.warnings?.(scaled, parentWrite);
      overwrite(object, scaleOf(scaled, kind));
    },
  };
}

export function replicasIn(object: ObjectHeader | undefined): number {
  return (object as Scale | undefined)?.spec?.replicas ?? 0;
}

/** The Scale that a read of the subresource gives. */
export function scaleOf(parent: KubeObject, kind: KindSchema): KubeObject {
  const { specReplicasPath, statusReplicasPath, labelSelectorPath } = pathsOf(kind);
  const { name, namespace, uid, resourceVersion, creationTimestamp } = parent.metadata;
  const read = (path: string): Json | undefined => valueAt(parent as JsonObject, path) || undefined;
  const selector = kind.custom ? labelSelectorPath && read(labelSelectorPath) : selectorOf(parent);
  return copy({
    apiVersion: "autoscaling/v1",
    kind: "Scale",
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas: read(specReplicasPath) },
    status: { replicas: read(statusReplicasPath) ?? 0, selector: selector || undefined },
  });
}

/** A copy of the parent with another count. */
export function withReplicas(parent: KubeObject, kind: KindSchema, replicas: number): KubeObject {
  const changed = copy(parent);
  const steps = replicasPathOf(kind);
  let holder = changed as JsonObject;
  for (const name of steps.slice(0, -1)) {
    if (!isObject(getKey(holder, name))) setKey(holder, name, {});
    holder = holder[name] as JsonObject;
  }
  setKey(holder, steps.at(-1) as string, replicas);
  return changed;
}

/** The fields that lead to the count that a Scale sets. */
export function replicasPathOf(kind: KindSchema): string[] {
  return stepsOf(pathsOf(kind).specReplicasPath);
}

/** By a path as a CRD writes it. Nothing if the field is absent, and null if something other than an object is in the way. */
export function valueAt(object: Json, path: string): Json | undefined {
  let value: Json | undefined = object;
  for (const name of stepsOf(path)) {
    if (value === undefined || value === null) return undefined;
    if (!isObject(value)) return null;
    value = getKey(value, name);
  }
  return value;
}

function stepsOf(path: string): string[] {
  return path.replace(/^\./, "").split(".");
}

function pathsOf({ definition }: KindSchema): typeof BUILT_IN_PATHS & { labelSelectorPath?: string } {
  return { ...BUILT_IN_PATHS, ...definition?.subresources?.scale };
}

function selectorOf({ kind, spec }: KubeObject): string {
  const { selector = {} } = spec as { selector?: object };
  return formatSelector((kind === "ReplicationController" ? { matchLabels: selector } : selector) as LabelSelector);
}
