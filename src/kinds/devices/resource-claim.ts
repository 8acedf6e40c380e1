import type { ObjectMeta } from "kubernetes-types/meta/v1.js";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkAnnotations, checkLabels } from "../checks/labels.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import type { Server } from "../kind.ts";
import {
  checkAttributeName,
  checkConfig,
  checkList,
  checkSelector,
  type DeviceConfig,
  type DeviceSelector,
} from "./parts.ts";

interface Demand {
  deviceClassName: string;
  selectors?: DeviceSelector[];
  allocationMode?: string;
  count?: number;
  tolerations?: { operator?: string }[];
  capacity?: unknown;
}

interface Request {
  name: string;
  exactly?: Demand;
  firstAvailable?: (Demand & { name: string })[];
}

interface Devices {
  requests?: Request[];
  constraints?: { requests?: string[]; matchAttribute?: string; distinctAttribute?: string }[];
  config?: (DeviceConfig & { requests?: string[] })[];
}

type ClaimSpec = { devices: Devices };

const MAX_ALTERNATIVES = 8;

export const resourceClaim = defineKind<ObjectHeader & { spec: ClaimSpec }>({
  name: dnsSubdomainFault,
  status: {},
  defaults: ({ spec }) => defaultDevices(spec.devices),
  prepare: ({ spec }, { old, server }) => dropGatedFields(spec.devices, old?.spec.devices, server),
  check: ({ spec }, errors) => errors.at("spec.devices", spec.devices, checkDevices),
  checkUpdate: ({ spec }, old, errors) => checkImmutable("spec", spec, old.spec, errors),
});

export const resourceClaimTemplate = defineKind<ObjectHeader & { spec: { metadata?: ObjectMeta; spec: ClaimSpec } }>({
  name: dnsSubdomainFault,
  defaults: ({ spec }) => defaultDevices(spec.spec.devices),
  prepare: ({ spec }, { old, server }) => dropGatedFields(spec.spec.devices, old?.spec.spec.devices, server),

  check({ spec: { metadata = {}, spec } }, errors) {
    errors.at("spec.metadata.labels", metadata.labels, checkLabels);
    errors.at("spec.metadata.annotations", metadata.annotations, checkAnnotations);
    for (const [field, value] of Object.entries(metadata)) {
      if (field === "labels" || field === "annotations" || value === null) continue;
      errors.forbidden(`spec.metadata.${field}`, "only labels and annotations can be set here");
    }
    errors.at("spec.spec.devices", spec.devices, checkDevices);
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

/** Device taints and consumable capacity are behind feature gates that are off up to 1.34. */
function dropGatedFields(devices: Devices, old: Devices | undefined, { minor }: Server): void {
  if (minor > 34) return;
  if (!demandsOf(old).some(({ capacity }) => capacity) && !old?.constraints?.some((each) => each.distinctAttribute)) {
    for (const demand of demandsOf(devices)) delete demand.capacity;
    for (const constraint of devices.constraints ?? []) delete constraint.distinctAttribute;
  }
}

function checkDevices({ requests, constraints, config }: Devices, errors: FieldErrors): void {
  checkList("requests", requests, checkRequest, errors);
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
  errors.each("constraints", constraints, ({ requests, matchAttribute, distinctAttribute }) => {
    checkReferences(requests);
    if (matchAttribute === undefined) {
      if (distinctAttribute === undefined) errors.required("matchAttribute");
      return;
    }
    checkAttributeName("matchAttribute", matchAttribute, errors);
    if (matchAttribute && !matchAttribute.includes("/")) {
      errors.invalid("matchAttribute", matchAttribute, 'expected a domain too, as in "gpu.example.com/model"');
    }
  });
  errors.each("config", config, (item) => {
    checkReferences(item.requests);
    checkConfig(item, errors);
  });
}

function checkRequest({ name, exactly, firstAvailable }: Request, errors: FieldErrors): void {
  checkName("name", name, dnsLabelFault, errors);
  if (!exactly && !firstAvailable) errors.required("", "set exactly or firstAvailable");
  else if (exactly && firstAvailable) errors.invalid("", undefined, "set exactly or firstAvailable, not both");
  else if (exactly) errors.at("exactly", exactly, checkDemand);
  else {
    checkList("firstAvailable", firstAvailable, checkAlternative, errors, MAX_ALTERNATIVES);
    checkDistinct("firstAvailable", firstAvailable, "name", (alternative) => alternative.name, errors);
  }
}

function checkAlternative(alternative: Demand & { name: string }, errors: FieldErrors): void {
  checkName("name", alternative.name, dnsLabelFault, errors);
  checkDemand(alternative, errors);
}

function checkDemand({ deviceClassName, selectors, allocationMode, count = 0 }: Demand, errors: FieldErrors): void {
  checkRequiredName("deviceClassName", deviceClassName, dnsSubdomainFault, errors);
  checkList("selectors", selectors, checkSelector, errors);
  checkEnum("allocationMode", allocationMode, ["All", "ExactCount"], errors);
  if (allocationMode === "All" && count !== 0) errors.invalid("count", count, "allocationMode All takes no count");
  if (allocationMode === "ExactCount" && count < 1) errors.invalid("count", count, "expected 1 or more");
}
