import type { LabelSelector } from "../../../schemas/types/meta-v1.ts";
import { checkLabelSelector } from "../../kinds/checks/labels.ts";
import { percentOf } from "../../kinds/checks/values.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import type { JsonObject } from "../../kube/json.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { compileSelector, type Labels, type LabelTest, selectsEverything } from "../../kube/selector.ts";
import { describeCause } from "../../kube/status.ts";
import type { MutateContext } from "../../pipeline/plugin.ts";
import { Refusal } from "../refusal.ts";
import type { Pod } from "./classes.ts";

export const PROFILE = "config.koordinator.sh/v1alpha1/ClusterColocationProfile";

export interface Profile extends ObjectHeader {
  readonly spec?: {
    readonly namespaceSelector?: LabelSelector;
    readonly selector?: LabelSelector;
    readonly probability?: number | string;
    readonly labels?: Labels;
    readonly annotations?: Labels;
    readonly labelKeysMapping?: Labels;
    readonly annotationKeysMapping?: Labels;
    readonly labelSuffixes?: Labels;
    readonly schedulerName?: string;
    readonly qosClass?: string;
    readonly priorityClassName?: string;
    readonly koordinatorPriority?: number;
    readonly patch?: JsonObject;
  };
}

// Objects from the cluster are frozen, and an entry goes when its object does.
const compiled = new WeakMap<LabelSelector, LabelTest>();

export function faultIn({ metadata }: Profile, problem: string): Refusal {
  return new Refusal(`ClusterColocationProfile "${metadata.name}": ${problem}`);
}

/** In name order. */
export async function matchingProfiles({ object, request, cluster }: MutateContext<Pod>): Promise<Profile[]> {
  const matched: Profile[] = [];
  for (const profile of (await cluster.list(PROFILE, "")) as readonly Profile[]) {
    if (!selectsEverything(profile.spec?.namespaceSelector)) {
      const namespace = await cluster.get("v1/Namespace", request.namespace);
      if (!namespace) throw faultIn(profile, `it selects namespaces, and "${request.namespace}" does not exist`);
      if (!selects(profile, "namespaceSelector", namespace.metadata.labels)) continue;
    }
    if (selects(profile, "selector", object.metadata.labels)) matched.push(profile);
  }
  return matched;
}

function selects(profile: Profile, field: "selector" | "namespaceSelector", labels: Labels | undefined): boolean {
  const selector = profile.spec?.[field];
  if (!selector) return true;
  let test = compiled.get(selector);
  if (!test) {
    const errors = new FieldErrors();
    errors.at(`spec.${field}`, selector, checkLabelSelector);
    if (errors.causes.length > 0) throw faultIn(profile, errors.causes.map(describeCause).join("; "));
    compiled.set(selector, (test = compileSelector(selector)));
  }
  return test(labels);
}

export function winsDraw(profile: Profile, random: () => number): boolean {
  const probability = profile.spec?.probability ?? 100;
  const percent = typeof probability === "number" ? probability : percentOf(probability);
  if (percent === undefined) throw faultIn(profile, `spec.probability is "${probability}": expected 30 or "30%"`);
  return percent >= 100 || random() * 100 < percent;
}
