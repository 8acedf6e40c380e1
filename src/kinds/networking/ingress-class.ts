import type { IngressClassParametersReference } from "../../../schemas/types/networking-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { domainPathFault } from "../checks/domains.ts";
import { checkEnum, checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkReference } from "./ingress.ts";

const MAX_CONTROLLER_LENGTH = 250;

export const ingressClass = defineKind<Kinds["networking.k8s.io/v1/IngressClass"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  generation: ({ spec }) => spec,

  defaults({ spec: { parameters } }) {
    if (parameters) parameters.scope ??= "Cluster";
  },

  check({ spec: { controller = "", parameters } }, errors) {
    if (controller.length > MAX_CONTROLLER_LENGTH) errors.tooLong("spec.controller", MAX_CONTROLLER_LENGTH);
    checkRequiredName("spec.controller", controller, domainPathFault, errors);
    errors.at("spec.parameters", parameters, checkParameters);
  },

  checkUpdate({ spec }, old, errors) {
    checkImmutable("spec.controller", spec.controller, old.spec.controller, errors);
  },
});

function checkParameters(parameters: IngressClassParametersReference, errors: FieldErrors): void {
  const { scope, namespace } = parameters;
  checkReference(parameters, errors);
  checkEnum("scope", scope, ["Cluster", "Namespace"], errors);
  if (scope === "Cluster" && namespace !== undefined) errors.forbidden("namespace", "needs scope Namespace");
  if (scope !== "Namespace") return;
  if (namespace === undefined) errors.required("namespace", "scope Namespace needs one");
  else checkName("namespace", namespace, dnsLabelFault, errors);
}
