import type { NodeStatus } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkResourceAmount } from "../checks/resources.ts";
import { defineStatus } from "../define-status.ts";
import { checkNodeAnnotations } from "./taints.ts";

const FEATURE_NAME = /^(?=.{1,253}$)[A-Z][A-Za-z\d]*(?:\/[A-Za-z][A-Za-z\d]*)*$/;

export const nodeStatus = defineStatus<Kinds["v1/Node"]>({
  prepare({ status }, old) {
    if (!old.status?.config) delete status?.config;
  },

  checkUpdate({ metadata, status }, _, errors) {
    errors.at("metadata.annotations", metadata.annotations, checkNodeAnnotations);
    errors.at("status", status, checkNodeStatus);
    checkDistinct("status.addresses", status?.addresses, "", ({ type, address }) => `${type} ${address}`, errors);
  },
});

export function checkNodeStatus(status: NodeStatus, errors: FieldErrors): void {
  for (const list of ["capacity", "allocatable"] as const) {
    for (const [name, amount] of Object.entries(status[list] ?? {})) {
      checkResourceAmount(`${list}.${name}`, name, amount, errors);
    }
  }
  errors.each("declaredFeatures", status.declaredFeatures, (feature, _, index) => {
    const previous = status.declaredFeatures?.[index - 1] ?? "";
    if (!FEATURE_NAME.test(feature)) errors.invalid("", feature, 'expected a name such as "MyFeature/part"');
    if (index > 0 && feature === previous) errors.duplicate("", feature);
    if (feature < previous) errors.invalid("", feature, "expected the list in alphabetical order");
  });
}
