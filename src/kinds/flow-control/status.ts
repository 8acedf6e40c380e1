import type { FlowSchemaStatus } from "../../../schemas/types/flowcontrol-v1.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";

/** For FlowSchemas and PriorityLevelConfigurations. */
export const flowControlStatus = defineStatus<ObjectHeader & { status?: FlowSchemaStatus }>({
  keeps: [...USERS_METADATA, "generateName", "deletionGracePeriodSeconds"],

  checkUpdate({ status }, _, errors) {
    checkDistinct("status.conditions", status?.conditions, "type", ({ type = "" }) => type, errors);
    errors.each("status.conditions", status?.conditions, ({ type }) => {
      if (!type) errors.required("type");
    });
  },
});
