import type { Condition } from "../../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { qualifiedNameFault } from "../../kube/names.ts";
import { checkDistinct } from "./repeats.ts";
import { byteLength, checkEnum, checkName, checkNonNegative, checkRequiredName } from "./values.ts";

export const CONDITION_STATUSES: readonly string[] = ["False", "True", "Unknown"];

const MAX_REASON_BYTES = 1024;
const MAX_MESSAGE_BYTES = 32 * 1024;

/** For the kinds that use Kubernetes' common Condition type. The older ones each have their own. */
export function checkConditions(conditions: readonly Condition[], errors: FieldErrors): void {
  checkDistinct("", conditions, "type", ({ type }) => type, errors);
  errors.each("", conditions, ({ type, status, observedGeneration, lastTransitionTime, reason, message }) => {
    checkName("type", type, qualifiedNameFault, errors);
    checkEnum("status", status, CONDITION_STATUSES, errors);
    checkNonNegative("observedGeneration", observedGeneration, errors);
    if (!lastTransitionTime) errors.required("lastTransitionTime");
    checkRequiredName("reason", reason, reasonFault, errors);
    if (byteLength(reason) > MAX_REASON_BYTES) errors.tooLong("reason", MAX_REASON_BYTES);
    if (byteLength(message) > MAX_MESSAGE_BYTES) errors.tooLong("message", MAX_MESSAGE_BYTES);
  });
}

function reasonFault(reason: string): string | undefined {
  return /^[A-Za-z](?:[\w,:]*\w)?$/.test(reason) ? undefined : 'expected one word, such as "MinimumReplicasAvailable"';
}
