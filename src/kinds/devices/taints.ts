import type { Condition } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault, labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { Gates } from "../../release/gates.ts";
import { checkConditions } from "../checks/conditions.ts";
import { checkName, checkRequiredEnum } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";
import { checkDriverName } from "../storage/driver-name.ts";
import type { Server } from "../strategy.ts";
import { checkPoolName } from "./parts.ts";
import type { DeviceTaint } from "./types.ts";

interface DeviceTaintRule extends ObjectHeader {
  spec: { deviceSelector?: { driver?: string; pool?: string; device?: string }; taint: DeviceTaint };
}

const MAX_CONDITIONS = 8;

const status = defineStatus<DeviceTaintRule & { status?: { conditions?: Condition[] } }>({
  keeps: USERS_METADATA,

  checkUpdate({ status: { conditions = [] } = {} }, _, errors) {
    if (conditions.length > MAX_CONDITIONS) errors.tooMany("status.conditions", conditions.length, MAX_CONDITIONS);
    errors.at("status.conditions", conditions, checkConditions);
  },
});

export const deviceTaintRule = defineKind<DeviceTaintRule>({
  name: dnsSubdomainFault,
  status: {},
  generation: ({ spec }) => spec,
  defaults: ({ spec }, server) => defaultTaint(spec.taint, server),
  subresources: { status },

  // A toleration's seconds count from when the effect began.
  prepare({ spec: { taint } }, { old, server }) {
    const before = old?.spec.taint;
    if (before && taint.effect !== before.effect && taint.timeAdded === before.timeAdded) {
      taint.timeAdded = timestampOf(server.now());
    }
  },

  check({ spec }, errors, { server }) {
    errors.at("spec.deviceSelector", spec.deviceSelector, ({ driver, pool, device }) => {
      if (driver !== undefined) checkDriverName("driver", driver, errors);
      if (pool !== undefined) checkPoolName("pool", pool, errors);
      if (device !== undefined) checkName("device", device, dnsLabelFault, errors);
    });
    errors.at("spec.taint", spec.taint, (taint) => checkTaint(taint, server.gates, errors));
  },
});

export function defaultTaint(taint: DeviceTaint, server: Server): void {
  taint.timeAdded ??= timestampOf(server.now());
}

export function taintEffects(gates: Gates): string[] {
  return ["NoExecute", "NoSchedule", ...(gates.hasDeviceTaintEffectNone ? ["None"] : [])];
}

export function checkTaint({ key, value, effect }: DeviceTaint, gates: Gates, errors: FieldErrors): void {
  checkName("key", key, qualifiedNameFault, errors);
  checkName("value", value, labelValueFault, errors);
  checkRequiredEnum("effect", effect, taintEffects(gates), errors);
}
