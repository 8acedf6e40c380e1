import type { ControllerRevision } from "../../../schemas/types/apps-v1.ts";
import { isObject } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkNonNegative } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

export const controllerRevision = defineKind<ControllerRevision & ObjectHeader>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  check({ data, revision }, errors, { old }) {
    if (!old && !isObject(data)) errors.required("data", "expected an object");
    checkNonNegative("revision", revision, errors);
  },

  checkUpdate: ({ data }, old, errors) => checkImmutable("data", data, old.data, errors),
});
