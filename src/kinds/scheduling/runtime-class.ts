import type { Toleration } from "../../../schemas/types/core-v1.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { warnOfNodeLabel } from "../advice/node-labels.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkLabels } from "../checks/labels.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkOverheadList } from "../pod/containers/resources.ts";
import { checkToleration } from "../pod/placement/tolerations.ts";

export const runtimeClass = defineKind<Kinds["node.k8s.io/v1/RuntimeClass"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  allowsBareFinalizers: true,

  check({ handler, overhead, scheduling }, errors, { server: { gates } }) {
    (gates.usesDeclarativeReasons ? checkRequiredName : checkName)("handler", handler, dnsLabelFault, errors);
    errors.at("overhead", overhead?.podFixed, (amounts) => checkOverheadList(amounts, errors));
    errors.at("scheduling", scheduling, ({ nodeSelector, tolerations }) => {
      errors.at("nodeSelector", nodeSelector, checkLabels);
      const step = gates.reportsRuntimeTolerationsOnce ? "tolerations" : "tolerations.tolerations";
      errors.each(step, tolerations, (toleration) => checkToleration(toleration, errors));
      checkDistinct("tolerations", tolerations, "", identityOf, errors);
    });
  },

  checkUpdate({ handler }, old, errors) {
    checkImmutable("handler", handler, old.handler, errors);
  },

  warnings({ scheduling }, advice) {
    for (const key in scheduling?.nodeSelector) warnOfNodeLabel("scheduling.nodeSelector", key, advice);
  },
});

function identityOf({ key = "", operator = "", value = "", effect = "" }: Toleration): string {
  return `${key} ${operator} ${value}:${effect}`;
}
