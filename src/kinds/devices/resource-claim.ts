import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import type { Gates } from "../../release/gates.ts";
import { checkImmutable } from "../checks/changes.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { defineKind } from "../define-kind.ts";
import { checkClaimTemplateMetadata } from "../metadata.ts";
import type { Server } from "../strategy.ts";
import { claimStatus } from "./claim-status.ts";
import { demandsOf } from "./defaults.ts";
import { checkAttributeName, checkConfig, checkList } from "./parts.ts";
import { checkReferences, requestNamesIn } from "./references.ts";
import { checkRequest } from "./request.ts";
import type { ClaimSpec, Constraint, Devices, ScopedConfig } from "./types.ts";

const GATED_FIELDS: readonly GatedFields<Devices>[] = [
  { gate: "DRAPrioritizedList", fields: ["firstAvailable"], holders: ({ requests }) => requests ?? [] },
  { gate: "DRAAdminAccess", fields: ["adminAccess"], holders: demandsOf },
  { gate: "DRAConsumableCapacity", fields: ["capacity"], holders: demandsOf },
];
/** Older servers keep these whatever their gates say. */
const LATER_GATED_FIELDS: readonly GatedFields<Devices>[] = [
  { gate: "DRADeviceTaints", fields: ["tolerations"], holders: demandsOf },
  { gate: "DRAConsumableCapacity", fields: ["distinctAttribute"], holders: ({ constraints = [] }) => constraints },
];

export const resourceClaim = defineKind<ObjectHeader & { spec: ClaimSpec }>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: {},
  prepare: ({ spec }, { old, server }) => dropGatedFields(spec.devices, old?.spec.devices, server),
  subresources: { status: claimStatus },
  check: ({ spec }, errors, { server }) =>
    errors.at("spec.devices", spec.devices, (devices) => checkDevices(devices, server, errors)),
  checkUpdate: ({ spec }, old, errors) => checkImmutable("spec", spec, old.spec, errors),
});

export const resourceClaimTemplate = defineKind<ObjectHeader & { spec: { metadata?: ObjectMeta; spec: ClaimSpec } }>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  prepare: ({ spec }, { old, server }) => dropGatedFields(spec.spec.devices, old?.spec.spec.devices, server),

  check({ spec: { metadata, spec } }, errors, { server }) {
    errors.at("spec.metadata", metadata, checkClaimTemplateMetadata);
    errors.at("spec.spec.devices", spec.devices, (devices) => checkDevices(devices, server, errors));
  },

  checkUpdate: ({ spec }, old, errors) => checkImmutable("spec", spec, old.spec, errors),
});

function dropGatedFields(devices: Devices, old: Devices | undefined, { gates }: Server): void {
  dropDisabled(GATED_FIELDS, devices, old, gates);
  if (gates.dropsDisabledDeviceFields) dropDisabled(LATER_GATED_FIELDS, devices, old, gates);
}

function checkDevices({ requests, constraints, config }: Devices, { gates }: Server, errors: FieldErrors): void {
  checkList("requests", requests, (request) => checkRequest(request, gates, errors), errors);
  checkDistinct("requests", requests, "name", ({ name }) => name, errors);

  const names = requestNamesIn({ requests });
  const checkConstraint = (constraint: Constraint): void => {
    checkReferences(constraint.requests, names, errors);
    checkAttributeOf(constraint, gates, errors);
  };
  const checkScopedConfig = (item: ScopedConfig): void => {
    checkReferences(item.requests, names, errors);
    checkConfig(item, errors);
  };
  checkList("constraints", constraints, checkConstraint, errors);
  checkList("config", config, checkScopedConfig, errors);
}

function checkAttributeOf({ matchAttribute, distinctAttribute }: Constraint, gates: Gates, errors: FieldErrors): void {
  const name = matchAttribute ?? distinctAttribute;
  const field = name === matchAttribute ? "matchAttribute" : "distinctAttribute";
  if (name === undefined) errors.required(gates.DRAConsumableCapacity ? "" : field, "expected an attribute to compare");
  else checkAttributeName(field, name, errors);
  if (name && !name.includes("/")) errors.invalid(field, name, 'expected a domain too, as in "gpu.example.com/model"');
}
