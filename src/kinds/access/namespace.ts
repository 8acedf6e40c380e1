import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, labelValueFault, pathSegmentFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { NAME_LABEL } from "../../kube/selector.ts";
import { checkName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus } from "../define-status.ts";
import { checkFinalizerDomain } from "../metadata.ts";

type Namespace = Kinds["v1/Namespace"];

const status = defineStatus<Namespace>({
  checkUpdate({ metadata, status }, _, errors) {
    const phase = metadata.deletionTimestamp ? "Terminating" : "Active";
    // The capital is the server's.
    if (status?.phase !== phase) {
      errors.invalid("status.Phase", status?.phase, `expected ${phase}, by deletionTimestamp`);
    }
  },
});

/** The only way to change `spec.finalizers`. */
const finalize = defineKind<Namespace>({
  name: pathSegmentFault,
  status: {},
  check: ({ spec }, errors) => errors.each("spec.finalizers", spec?.finalizers, checkFinalizer),
});

export const namespace = defineKind<Namespace>({
  name: dnsLabelFault,
  checksNameOnUpdate: true,
  status: { phase: "Active" },
  subresources: { finalize, status },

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
    if (old) return;
    for (const finalizer of spec?.finalizers ?? []) errors.at("spec.finalizers", finalizer, checkFinalizer);
  },
});

function checkFinalizer(finalizer: string, errors: FieldErrors): void {
  checkName("", finalizer, qualifiedNameFault, errors);
  checkFinalizerDomain(finalizer, errors);
}
