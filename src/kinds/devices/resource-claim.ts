import type { ObjectMeta } from "kubernetes-types/meta/v1.js";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkAnnotations, checkLabels } from "../checks/labels.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { defineKind } from "../define-kind.ts";
import type { Server } from "../strategy.ts";
import { checkAttributeName, checkConfig, checkList, type DeviceConfig } from "./parts.ts";
import { checkRequest, type Demand, type Request } from "./request.ts";

type Constraint = { requests?: string[]; matchAttribute?: string; distinctAttribute?: string };
type ScopedConfig = DeviceConfig & { requests?: string[] };

interface Devices {
  requests?: Request[];
  constraints?: Constraint[];
  config?: ScopedConfig[];
}

type ClaimSpec = { devices: Devices };

export const resourceClaim = defineKind<ObjectHeader & { spec: ClaimSpec }>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: {},
  defaults: ({ spec }) => defaultDevices(spec.devices),
  prepare: ({ spec }, { old, server }) => dropGatedFields(spec.devices, old?.spec.devices, server),
  check: ({ spec }, errors, { server }) =>
    errors.at("spec.devices", spec.devices, (devices) => checkDevices(devices, server, errors)),
  checkUpdate: ({ spec }, old, errors) => checkImmutable("spec", spec, old.spec, errors),
});

export const resourceClaimTemplate = defineKind<ObjectHeader & { spec: { metadata?: ObjectMeta; spec: ClaimSpec } }>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  defaults: ({ spec }) => defaultDevices(spec.spec.devices),
  prepare: ({ spec }, { old, server }) => dropGatedFields(spec.spec.devices, old?.spec.spec.devices, server),

  check({ spec: { metadata = {}, spec } }, errors, { server }) {
    errors.at("spec.metadata.labels", metadata.labels, checkLabels);
    errors.at("spec.metadata.annotations", metadata.annotations, checkAnnotations);
    for (const [field, value] of Object.entries(metadata)) {
      if (field === "labels" || field === "annotations" || value === null) continue;
      errors.forbidden(`spec.metadata.${field}`, "only labels and annotations can be set here");
    }
    errors.at("spec.spec.devices", spec.devices, (devices) => checkDevices(devices, server, errors));
  },

  checkUpdate: ({ spec }, old, errors) => checkImmutable("spec", spec, old.spec, errors),
});

function demandsOf(devices: Devices | undefined): Demand[] {
  return (
    devices?.requests?.flatMap(({ exactly, firstAvailable = [] }) =>
      exactly ? [exactly, ...firstAvailable] : firstAvailable,
    ) ?? []
  );
}

function defaultDevices(devices: Devices): void {
  for (const demand of demandsOf(devices)) {
    demand.allocationMode ||= "ExactCount";
    if (demand.allocationMode === "ExactCount") demand.count ||= 1;
    for (const toleration of demand.tolerations ?? []) toleration.operator ||= "Equal";
  }
}

/** Consumable capacity is behind a feature gate that is off up to 1.34. */
function dropGatedFields(devices: Devices, old: Devices | undefined, { minor }: Server): void {
  if (minor > 34 || demandsOf(old).some(({ capacity }) => capacity)) return;
  for (const demand of demandsOf(devices)) delete demand.capacity;
}

function checkDevices({ requests, constraints, config }: Devices, { minor }: Server, errors: FieldErrors): void {
  checkList("requests", requests, (request) => checkRequest(request, minor, errors), errors);
  checkDistinct("requests", requests, "name", ({ name }) => name, errors);

  const names = new Set(
    requests?.flatMap(({ name, firstAvailable = [] }) => [
      name,
      ...firstAvailable.map((each) => `${name}/${each.name}`),
    ]),
  );
  const checkReferences = (references: string[] | undefined): void => {
    errors.each(
      "requests",
      references,
      (name) => names.has(name) || errors.invalid("", name, "the claim has no such request"),
    );
    checkDistinct("requests", references, "", String, errors);
  };
  const checkConstraint = (constraint: Constraint): void => {
    checkReferences(constraint.requests);
    checkAttributeOf(constraint, errors);
  };
  const checkScopedConfig = (item: ScopedConfig): void => {
    checkReferences(item.requests);
    checkConfig(item, errors);
  };
  checkList("constraints", constraints, checkConstraint, errors);
  checkList("config", config, checkScopedConfig, errors);
}

function checkAttributeOf({ matchAttribute, distinctAttribute }: Constraint, errors: FieldErrors): void {
  const name = matchAttribute ?? distinctAttribute;
  const field = name === matchAttribute ? "matchAttribute" : "distinctAttribute";
  if (name === undefined) errors.required(field);
  else checkAttributeName(field, name, errors);
  if (name && !name.includes("/")) errors.invalid(field, name, 'expected a domain too, as in "gpu.example.com/model"');
}
