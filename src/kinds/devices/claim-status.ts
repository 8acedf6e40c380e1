// What a scheduler allocates to a ResourceClaim, and what drivers report of those devices.
import type * as resource from "../../../schemas/types/resource-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { formatCidr, isMappedIpv4, parseCidr } from "../../kube/values/ip.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkConditions } from "../checks/conditions.ts";
import { dropDisabled, type GatedFields } from "../checks/disabled.ts";
import { checkNodeSelector, checkNodeSelectorValues } from "../checks/node-selector.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { byteLength, checkName, checkPresent, checkRequiredEnum } from "../checks/values.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";
import { checkDriverName } from "../storage/driver-name.ts";
import { checkBindingConditions } from "./device.ts";
import { checkConfig, checkList, checkOpaque, checkPoolName } from "./parts.ts";
import { checkReference, checkReferences, requestNamesIn } from "./references.ts";
import type { ClaimSpec } from "./types.ts";

type Status = resource.ResourceClaimStatus;
type Claim = ObjectHeader & { spec: ClaimSpec; status?: Status };
type DeviceId = Pick<resource.AllocatedDeviceStatus, "driver" | "pool" | "device" | "shareID">;

const MAX_CONSUMERS = 256;
const MAX_CONFIGS = 64;
const MAX_CONDITIONS = 8;
const MAX_ADDRESSES = 16;
const MAX_BYTES = { interfaceName: 256, hardwareAddress: 128 };

const resultsOf = ({ allocation }: Status = {}): resource.DeviceRequestAllocationResult[] =>
  allocation?.devices?.results ?? [];
const idOf = ({ driver, pool, device, shareID }: DeviceId): string => [driver, pool, device, shareID].join(" ").trim();

const GATED: readonly GatedFields<Status>[] = [
  { gate: "DRAResourceClaimDeviceStatus", fields: ["devices"] },
  { gate: "DRAAdminAccess", fields: ["adminAccess"], holders: resultsOf },
  {
    gate: "DRAConsumableCapacity",
    fields: ["shareID", "consumedCapacity"],
    holders: (status) => [...resultsOf(status), ...(status.devices ?? [])],
  },
  {
    gate: "DRADeviceBindingConditions",
    fields: ["bindingConditions", "bindingFailureConditions", "allocationTimestamp"],
    holders: (status) => [status.allocation, ...resultsOf(status)],
  },
];

export const claimStatus = defineStatus<Claim>({
  keeps: USERS_METADATA,

  prepare({ status = {} }, old, { server: { gates } }) {
    dropDisabled(GATED, status, old.status, gates);
    // A scheduler that gives up a device need not know of its driver's report.
    const released = new Set(resultsOf(old.status).map(idOf));
    for (const result of resultsOf(status)) released.delete(idOf(result));
    const devices = status.devices?.filter((device) => !released.has(idOf(device)));
    if (devices?.length) status.devices = devices;
    else delete status.devices;
  },

  checkUpdate(claim, old, errors) {
    errors.at("status", claim.status, (status) => {
      const { allocation, devices } = status;
      const before = old.status?.allocation;
      if (allocation && before) checkImmutable("allocation", allocation, before, errors);
      else if (allocation) errors.at("allocation", allocation, () => checkAllocation(allocation, claim.spec, errors));
      if (status.reservedFor) checkConsumers(status, old, errors);

      const allocated = new Set(resultsOf(status).map(idOf));
      checkDistinct("devices", devices, "deviceID", idOf, errors);
      errors.each("devices", devices, (device) => {
        if (!allocated.has(idOf(device))) {
          errors.invalid("", idOf(device), "the claim has not been allocated this device");
        }
        checkReport(device, errors);
      });
    });
  },
});

function checkConsumers({ reservedFor = [], allocation }: Status, old: Claim, errors: FieldErrors): void {
  checkList(
    "reservedFor",
    reservedFor,
    (each) => checkPresent(each, ["resource", "name", "uid"], errors),
    errors,
    MAX_CONSUMERS,
  );
  checkDistinct("reservedFor", reservedFor, "uid", ({ uid }) => uid, errors);
  const identify = ({ apiGroup, resource, name, uid }: resource.ResourceClaimConsumerReference): string =>
    [apiGroup, resource, name, uid].join("/");
  const existing = new Set(old.status?.reservedFor?.map(identify));
  if (!allocation) errors.forbidden("reservedFor", "needs allocation");
  else if (old.metadata.deletionTimestamp && !reservedFor.every((each) => existing.has(identify(each)))) {
    errors.forbidden("reservedFor", "a claim that is being deleted takes no new consumers");
  }
}

function checkAllocation(
  { devices, nodeSelector }: resource.AllocationResult,
  spec: ClaimSpec,
  errors: FieldErrors,
): void {
  const requests = requestNamesIn(spec.devices);
  const checkResult = (result: resource.DeviceRequestAllocationResult): void => {
    checkReference("request", result.request, requests, errors);
    checkDeviceId(result, errors);
    checkBindingConditions(result, errors);
  };
  const checkAllocatedConfig = (config: resource.DeviceAllocationConfiguration): void => {
    checkRequiredEnum("source", config.source, ["FromClaim", "FromClass"], errors);
    checkReferences(config.requests, requests, errors);
    checkConfig(config, errors);
  };
  checkList("devices.results", devices?.results, checkResult, errors);
  checkList("devices.config", devices?.config, checkAllocatedConfig, errors, MAX_CONFIGS);
  errors.at("nodeSelector", nodeSelector, checkNodeSelector);
  errors.at("nodeSelector", nodeSelector, checkNodeSelectorValues);
}

function checkDeviceId({ driver, pool, device, shareID }: DeviceId, errors: FieldErrors): void {
  checkDriverName("driver", driver, errors);
  checkPoolName("pool", pool, errors);
  checkName("device", device, dnsLabelFault, errors);
  if (shareID !== undefined && !/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(shareID)) {
    errors.invalid("shareID", shareID, "expected a UUID in lower case");
  }
}

function checkReport(report: resource.AllocatedDeviceStatus, errors: FieldErrors): void {
  const { conditions, data, networkData } = report;
  checkDeviceId(report, errors);
  if (conditions && conditions.length > MAX_CONDITIONS) errors.tooMany("conditions", conditions.length, MAX_CONDITIONS);
  errors.at("conditions", conditions, checkConditions);
  errors.at("data", data, checkOpaque);
  errors.at("networkData", networkData, (network) => {
    for (const field of ["interfaceName", "hardwareAddress"] as const) {
      if (byteLength(network[field] ?? "") > MAX_BYTES[field]) errors.tooLong(field, MAX_BYTES[field]);
    }
    checkList("ips", network.ips, (address) => checkName("", address, interfaceFault, errors), errors, MAX_ADDRESSES);
    checkDistinct("ips", network.ips, "", String, errors);
  });
}

function interfaceFault(text: string): string | undefined {
  const cidr = parseCidr(text);
  const isSound = cidr && !isMappedIpv4(cidr.ip) && formatCidr(cidr) === text;
  return isSound ? undefined : 'expected an address and its prefix length in canonical form, such as "192.0.2.1/24"';
}
