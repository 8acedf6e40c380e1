// How a Node keeps Pods away: with taints, and with two annotations from before there was a field.
import type { Taint } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import { labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Labels } from "../../kube/selector.ts";
import { jsonIn, listIn } from "../checks/annotated-json.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkName, checkRequiredEnum } from "../checks/values.ts";

type Avoidance = { podSignature?: { podController?: { controller?: boolean } } };

const TAINTS = "scheduler.alpha.kubernetes.io/taints";
const AVOIDED_PODS = "scheduler.alpha.kubernetes.io/preferAvoidPods";

export function checkTaints(taints: Taint[], errors: FieldErrors): void {
  errors.each("", taints, ({ key, value, effect }) => {
    checkName("key", key, qualifiedNameFault, errors);
    checkName("value", value, labelValueFault, errors);
    checkRequiredEnum("effect", effect, ["NoSchedule", "PreferNoSchedule", "NoExecute"], errors);
  });
  checkDistinct("", taints, "", ({ key, effect }) => `${key}:${effect}`, errors);
}

/** Paths start inside the annotations. */
export function checkNodeAnnotations(annotations: Labels, errors: FieldErrors): void {
  const taints = listIn<Taint>(jsonIn(annotations[TAINTS] || "[]"), {
    key: "string",
    value: "string",
    effect: "string",
  });
  if (taints) errors.at(TAINTS, taints, checkTaints);
  else errors.invalid("", TAINTS, "expected a JSON list of taints");

  const avoided = avoidancesIn(annotations[AVOIDED_PODS] || "{}");
  if (!avoided) errors.invalid("AvoidPods", AVOIDED_PODS, "expected a JSON object with the list preferAvoidPods");
  errors.each(AVOIDED_PODS, avoided, ({ podSignature }) => {
    const owner = podSignature?.podController;
    if (!owner) errors.required("PodSignature");
    else if (!owner.controller) errors.invalid("PodSignature.PodController.Controller", false, "expected true");
  });
}

function avoidancesIn(text: string): Avoidance[] | undefined {
  const json = jsonIn(text);
  if (json !== null && !isObject(json)) return undefined;
  return listIn<Avoidance>(json?.preferAvoidPods ?? null, { podSignature: "object" });
}
