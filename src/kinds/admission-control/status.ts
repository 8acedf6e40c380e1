import type { ValidatingAdmissionPolicy } from "../../../schemas/types/admissionregistration-v1.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { checkConditions } from "../checks/conditions.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";

export const policyStatus = defineStatus<ObjectHeader & ValidatingAdmissionPolicy>({
  keeps: USERS_METADATA,
  allowsBareFinalizers: true,

  checkUpdate({ status }, _, errors) {
    errors.at("status.conditions", status?.conditions, checkConditions);
    errors.each("status.typeChecking.expressionWarnings", status?.typeChecking?.expressionWarnings, (each) => {
      if (!each.warning) errors.required("warning");
      if (!each.fieldRef.trim()) errors.required("fieldRef");
      else if (!isJsonPath(each.fieldRef)) {
        errors.invalid("fieldRef", each.fieldRef, "expected a path such as spec.a[0]");
      }
    });
  },
});

/** The server's parser takes nearly anything. It stumbles on a bracket left open, a loose comma, and a word's first character. */
function isJsonPath(text: string): boolean {
  const words = text.trim().split(/\s+/);
  return (
    words.every((word) => /^(?:[\p{L}\w.[$@"']|[+-]\.?\d)/u.test(word)) &&
    text.lastIndexOf("[") <= text.lastIndexOf("]") &&
    !/^[^["'\\]*,/.test(text)
  );
}
