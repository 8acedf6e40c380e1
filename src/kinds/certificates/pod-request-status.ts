// A signer's one answer to a PodCertificateRequest: it is issued, denied or failed.
import type {
  PodCertificateRequestStatus as Answer,
  PodCertificateRequest,
} from "../../../schemas/types/certificates-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { isCertificateChain, pemBlocks, validityOf } from "../../kube/values/pem.ts";
import { checkImmutable } from "../checks/changes.ts";
import { checkConditions } from "../checks/conditions.ts";
import { checkEnum, checkPresent } from "../checks/values.ts";
import { defineStatus, USERS_METADATA } from "../define-status.ts";

const OUTCOMES = ["Issued", "Denied", "Failed"];
const MINUTE_MS = 60_000;

export const podRequestStatus = defineStatus<ObjectHeader & PodCertificateRequest>({
  keeps: USERS_METADATA,

  checkUpdate({ spec, status = {} }, { status: old = {} }, errors, { server }) {
    errors.at("status", status, ({ conditions, ...details }) => {
      // The dot before the index is the server's.
      for (const [index, condition] of conditions?.entries() ?? []) {
        const step = `conditions.[${index}]`;
        checkEnum(`${step}.type`, condition.type, OUTCOMES, errors);
        if (!OUTCOMES.includes(condition.type)) continue;
        if (index > 0) errors.invalid(`${step}.type`, condition.type, "a request has only one outcome");
        checkEnum(`${step}.status`, condition.status, ["True"], errors);
      }
      errors.at("conditions", conditions, checkConditions);
      if (errors.causes.length > 0) return;

      if (old.conditions || !conditions) checkImmutable("", status, old, errors);
      else if (conditions[0]?.type === "Issued") {
        checkIssued(status, spec.maxExpirationSeconds ?? 0, server.now(), errors);
      } else if (Object.keys(details).length > 0) errors.invalid("", undefined, "a refusal has only its condition");
    });
  },
});

/** As on the server, the first fault ends the check. */
function checkIssued(answer: Answer, longestSeconds: number, now: Date, errors: FieldErrors): void {
  const blocks = pemBlocks(answer.certificateChain ?? "");
  if (!isCertificateChain(blocks)) {
    errors.invalid("certificateChain", undefined, "expected certificates in PEM, and no other blocks");
    return;
  }
  checkPresent(answer, ["notBefore", "notAfter", "beginRefreshAt"], errors);
  if (errors.causes.length > 0) return;

  const { start, end } = validityOf(blocks[0]?.der ?? "");
  const timeOf = (text = ""): number => Date.parse(text);
  const refresh = timeOf(answer.beginRefreshAt);
  const rules: [field: string, holds: boolean, expected: string][] = [
    ["notBefore", timeOf(answer.notBefore) === start, "the start of the first certificate"],
    ["notBefore", Math.abs(start - now.getTime()) < 5 * MINUTE_MS, "a time within 5 minutes of now"],
    ["notAfter", timeOf(answer.notAfter) === end, "the end of the first certificate"],
    ["certificateChain", end - start >= 60 * MINUTE_MS, "a life of at least an hour"],
    ["certificateChain", end - start <= longestSeconds * 1000, "a life of at most spec.maxExpirationSeconds"],
    [
      "beginRefreshAt",
      Math.min(refresh - start, end - refresh) >= 10 * MINUTE_MS,
      "a time 10 minutes inside that life",
    ],
  ];
  const [field, , expected] = rules.find(([, holds]) => !holds) ?? [];
  if (field) errors.invalid(field, undefined, `expected ${expected}`);
}
