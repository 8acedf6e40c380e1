import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import { getKey, type JsonObject, overwrite, setKey } from "../../kube/json.ts";
import type { Labels } from "../../kube/selector.ts";
import { messageOf } from "../../kube/status.ts";
import { strategicMerge } from "../../patch/strategic-merge.ts";
import type { MutateContext } from "../../pipeline/plugin.ts";
import { findPriorityClass } from "../priority-classes.ts";
import { type Pod, PRIORITY_LABEL, QOS_LABEL } from "./classes.ts";
import { faultIn, type Profile } from "./profile.ts";

type MapField = "labels" | "annotations";

export async function applyProfiles(profiles: readonly Profile[], context: MutateContext<Pod>): Promise<void> {
  removeSuffixes(context.object.metadata, profiles);
  for (const profile of profiles) {
    applyMetadata(context.object.metadata, profile);
    await applyScheduling(profile, context);
    applyPatch(profile, context);
  }
}

/** A Pod that comes back for a second pass has the suffixes already. Starting without them gives the same Pod again. */
function removeSuffixes({ labels }: ObjectMeta, profiles: readonly Profile[]): void {
  if (!labels) return;
  for (const [key, value] of Object.entries(labels)) {
    const suffixes = profiles.map(({ spec }) => getKey(spec?.labelSuffixes, key) ?? "").join("");
    if (suffixes && value.endsWith(suffixes)) setKey(labels, key, value.slice(0, -suffixes.length));
  }
}

function applyMetadata(metadata: ObjectMeta, { spec = {} }: Profile): void {
  setAll(metadata, "labels", spec.labels);
  setAll(metadata, "annotations", spec.annotations);
  copyKeys(metadata, "labels", spec.labelKeysMapping);
  copyKeys(metadata, "annotations", spec.annotationKeysMapping);
  for (const [key, suffix] of Object.entries(spec.labelSuffixes ?? {})) {
    const value = getKey(metadata.labels, key);
    if (value !== undefined) set(metadata, "labels", key, value + suffix);
  }
  if (spec.qosClass) set(metadata, "labels", QOS_LABEL, spec.qosClass);
  if (typeof spec.koordinatorPriority === "number") {
    set(metadata, "labels", PRIORITY_LABEL, String(spec.koordinatorPriority));
  }
}

function set(metadata: ObjectMeta, field: MapField, key: string, value: string): void {
  setKey((metadata[field] ??= {}), key, value);
}

function setAll(metadata: ObjectMeta, field: MapField, values: Labels | undefined): void {
  for (const [key, value] of Object.entries(values ?? {})) set(metadata, field, key, value);
}

function copyKeys(metadata: ObjectMeta, field: MapField, targets: Labels | undefined): void {
  for (const source of Object.keys(targets ?? {}).sort()) {
    set(metadata, field, targets?.[source] as string, getKey(metadata[field], source) ?? "");
  }
}

async function applyScheduling(profile: Profile, { object: { spec }, cluster }: MutateContext<Pod>): Promise<void> {
  const { schedulerName, priorityClassName } = profile.spec ?? {};
  if (schedulerName) spec.schedulerName = schedulerName;
  if (!priorityClassName) return;
  const found = await findPriorityClass(cluster, priorityClassName);
  if (!found) throw faultIn(profile, `its PriorityClass "${priorityClassName}" does not exist`);
  spec.priorityClassName = priorityClassName;
  spec.priority = found.value;
  spec.preemptionPolicy = found.preemptionPolicy ?? "PreemptLowerPriority";
}

function applyPatch(profile: Profile, { object, schemas }: MutateContext<Pod>): void {
  const patch = profile.spec?.patch;
  if (!patch) return;
  try {
    overwrite(object, strategicMerge(schemas.find("v1", "Pod")?.root, object as unknown as JsonObject, patch));
  } catch (error) {
    throw faultIn(profile, `spec.patch cannot be applied: ${messageOf(error)}`);
  }
}
