import type * as storage from "../../../schemas/types/storage-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { checkImmutable } from "../checks/changes.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { labelSelectorCheck } from "../checks/labels.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkName, checkNonNegative, checkRange, isRepeat } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { countChange } from "../generation.ts";
import { checkDriverName } from "./driver-name.ts";
import { warnOfCapacity, warnOfDriver } from "./warnings.ts";

const MAX_NODE_ID_LENGTH = 256;
const GATED_DRIVER_FIELDS: readonly GatedFields<storage.CSIDriverSpec>[] = [
  { gate: "CSIServiceAccountTokenSecrets", fields: ["serviceAccountTokenInSecrets"] },
  { gate: "MutableCSINodeAllocatableCount", fields: ["nodeAllocatableUpdatePeriodSeconds"] },
  { gate: "SELinuxMountReadWriteOncePod", fields: ["seLinuxMount"] },
  { gate: "VolumeLimitScaling", fields: ["preventPodSchedulingIfMissing"] },
];

export const csiDriver = defineKind<ObjectHeader & storage.CSIDriver>({
  name: dnsSubdomainFault,
  warnings: warnOfDriver,

  defaults({ spec }, { gates }) {
    spec.attachRequired ??= true;
    spec.podInfoOnMount ??= false;
    spec.storageCapacity ??= false;
    spec.requiresRepublish ??= false;
    if (gates.SELinuxMountReadWriteOncePod) spec.seLinuxMount ??= false;
    if (gates.VolumeLimitScaling) spec.preventPodSchedulingIfMissing ??= false;
    spec.fsGroupPolicy ??= "ReadWriteOnceWithFSType";
    spec.volumeLifecycleModes ??= ["Persistent"];
  },

  prepare(object, { old, server }) {
    dropDisabled(GATED_DRIVER_FIELDS, object.spec, old?.spec, server.gates);
    countChange(object, old, "spec");
  },

  check({ spec }, errors) {
    const { nodeAllocatableUpdatePeriodSeconds: period = 10, tokenRequests } = spec;
    checkEnum("spec.fsGroupPolicy", spec.fsGroupPolicy, ["File", "None", "ReadWriteOnceWithFSType"], errors);
    for (const mode of spec.volumeLifecycleModes ?? []) {
      checkEnum("spec.volumeLifecycleModes", mode, ["Persistent", "Ephemeral"], errors);
    }
    if (period < 10) errors.invalid("spec.nodeAllocatableUpdatePeriodSeconds", period, "expected 10 or more");
    if (spec.serviceAccountTokenInSecrets !== undefined && !tokenRequests) {
      errors.invalid("spec.serviceAccountTokenInSecrets", spec.serviceAccountTokenInSecrets, "it needs tokenRequests");
    }
    const audiences = new Set<string>();
    errors.each("spec.tokenRequests", tokenRequests, ({ audience, expirationSeconds }) => {
      if (isRepeat(audiences, audience)) errors.duplicate("audience", audience);
      else checkRange("expirationSeconds", expirationSeconds, 600, 2 ** 32, errors);
    });
  },

  // The server misspells the first of these paths.
  checkUpdate({ spec }, old, errors) {
    checkImmutable("spec.attachedRequired", spec.attachRequired, old.spec.attachRequired, errors);
    checkImmutable("spec.volumeLifecycleModes", spec.volumeLifecycleModes, old.spec.volumeLifecycleModes, errors);
  },
});

export const csiNode = defineKind<ObjectHeader & storage.CSINode>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  check({ spec: { drivers } }, errors) {
    errors.each("spec.drivers", drivers, checkNodeDriver);
    checkDistinct("spec.drivers", drivers, "name", ({ name }) => name, errors);
  },

  checkUpdate({ spec: { drivers } }, old, errors, { server }) {
    const fixedPart = (driver: storage.CSINodeDriver): object =>
      server.gates.MutableCSINodeAllocatableCount ? { ...driver, allocatable: undefined } : driver;
    const oldDrivers = new Map(old.spec.drivers?.map((driver) => [driver.name, driver]));
    for (const driver of drivers ?? []) {
      checkImmutable(
        server.gates.reportsNodeDriversUnderSpec ? "spec.drivers" : "CSINodeDriver",
        fixedPart(driver),
        fixedPart(oldDrivers.get(driver.name) ?? driver),
        errors,
      );
    }
  },
});

export const csiStorageCapacity = defineKind<ObjectHeader & storage.CSIStorageCapacity>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  warnings: warnOfCapacity,

  check({ nodeTopology, storageClassName, capacity }, errors, { old }) {
    errors.at("nodeTopology", nodeTopology, labelSelectorCheck([old?.nodeTopology]));
    checkName("storageClassName", storageClassName, dnsSubdomainFault, errors);
    if (quantityOf(capacity).sign < 0) errors.invalid("capacity", capacity, "expected 0 or more");
  },

  checkUpdate(object, old, errors) {
    for (const field of ["nodeTopology", "storageClassName"] as const) {
      checkImmutable(field, object[field], old[field], errors);
    }
  },
});

// The server leaves the index out of a topology key's path.
function checkNodeDriver(
  { name, nodeID, allocatable, topologyKeys }: storage.CSINodeDriver,
  errors: FieldErrors,
): void {
  checkDriverName("name", name, errors);
  if (!nodeID) errors.required("nodeID");
  else if (nodeID.length > MAX_NODE_ID_LENGTH) {
    errors.invalid("nodeID", nodeID, `expected at most ${MAX_NODE_ID_LENGTH} characters`);
  }
  checkNonNegative("allocatable.count", allocatable?.count, errors);
  const seen = new Set<string>();
  for (const key of topologyKeys ?? []) {
    if (!key) errors.required("", "a topology key cannot be empty");
    if (isRepeat(seen, key)) errors.duplicate("", key);
    checkName("", key, qualifiedNameFault, errors);
  }
}
