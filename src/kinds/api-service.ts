import type { FieldErrors } from "../kube/field-errors.ts";
import { dns1035LabelFault, dnsSubdomainFault, pathSegmentFault } from "../kube/names.ts";
import type { ObjectHeader } from "../kube/objects.ts";
import { CONDITION_STATUSES } from "./checks/conditions.ts";
import { checkEnum, checkName, checkPort, checkRange } from "./checks/values.ts";
import { defineKind } from "./define-kind.ts";
import { defineStatus } from "./define-status.ts";

interface Spec {
  group?: string;
  version?: string;
  groupPriorityMinimum: number;
  versionPriority: number;
  service?: { namespace?: string; name?: string; port?: number };
  caBundle?: string;
  insecureSkipTLSVerify?: boolean;
}

const status = defineStatus<ObjectHeader & { status?: { conditions?: { status: string }[] } }>({
  keeps: ["labels", "annotations", "finalizers", "ownerReferences"],
  allowsBareFinalizers: true,
  checkUpdate: ({ status }, _, errors) =>
    errors.each("status.conditions", status?.conditions, (each) =>
      checkEnum("status", each.status, CONDITION_STATUSES, errors),
    ),
});

export const apiService = defineKind<ObjectHeader & { spec: Spec; status?: object }>({
  name: pathSegmentFault,
  allowsBareFinalizers: true,
  status: {},
  subresources: { status },

  defaults({ spec: { service } }) {
    if (service) service.port ??= 443;
  },

  prepare(object, { old }) {
    if (old || object.spec.service) return;
    const { creationTimestamp: lastTransitionTime } = object.metadata;
    const message = "Local APIServices are always available";
    object.status = {
      conditions: [{ type: "Available", status: "True", lastTransitionTime, reason: "Local", message }],
    };
  },

  check({ metadata, spec }, errors) {
    const { group = "", version = "" } = spec;
    const expected = `${version}.${group}`;
    for (const field of ["name", "generateName"] as const) {
      const name = metadata[field];
      if (name && name !== expected) {
        errors.invalid(`metadata.${field}`, name, `expected <version>.<group>: "${expected}"`);
      }
    }
    if (group) checkName("spec.group", group, dnsSubdomainFault, errors);
    else if (version !== "v1") errors.required("spec.group", "only v1 has no group");
    checkName("spec.version", version, dns1035LabelFault, errors);
    checkRange("spec.groupPriorityMinimum", spec.groupPriorityMinimum, 1, 20_000, errors);
    checkRange("spec.versionPriority", spec.versionPriority, 1, 1000, errors);
    errors.at("spec", spec, checkBackend);
  },
});

function checkBackend({ service, caBundle, insecureSkipTLSVerify }: Spec, errors: FieldErrors): void {
  if (insecureSkipTLSVerify && (caBundle || !service)) {
    errors.invalid("insecureSkipTLSVerify", true, "needs a service, and no caBundle");
  }
  if (!service) {
    if (caBundle) errors.invalid("caBundle", undefined, "needs a service");
    return;
  }
  if (!service.namespace) errors.required("service.namespace");
  if (!service.name) errors.required("service.name");
  checkPort("service.port", service.port, errors);
}
