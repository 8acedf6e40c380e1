import { dnsLabelFault, labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkFinalizerDomain } from "../metadata.ts";

const NAME_LABEL = "kubernetes.io/metadata.name";

export const namespace = defineKind<Kinds["v1/Namespace"]>({
  name: dnsLabelFault,
  checksNameOnUpdate: true,
  status: { phase: "Active" },

  defaults(object) {
    const { metadata } = object;
    if (metadata.name) (metadata.labels ??= {})[NAME_LABEL] = metadata.name;
    (object.status ??= {}).phase ||= "Active";
  },

  prepare(object, { old }) {
    const { metadata } = object;
    // A generated name. The server labels it after the check, so a bad one is not reported twice.
    if (metadata.name && !labelValueFault(metadata.name)) (metadata.labels ??= {})[NAME_LABEL] = metadata.name;

    // Only the finalize subresource changes these.
    const finalizers = [...((old ?? object).spec?.finalizers ?? [])];
    if (!old && !finalizers.includes("kubernetes")) finalizers.push("kubernetes");
    object.spec = finalizers.length > 0 ? { finalizers } : {};
  },

  check({ spec }, errors, { old }) {
    for (const finalizer of (!old && spec?.finalizers) || []) {
      checkName("spec.finalizers", finalizer, qualifiedNameFault, errors);
      errors.at("spec.finalizers", finalizer, checkFinalizerDomain);
    }
  },
});
