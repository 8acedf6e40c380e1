// A CertificateSigningRequest's two subresources: an approver writes `approval`, and then a signer writes `status`.
import type {
  CertificateSigningRequest,
  CertificateSigningRequestCondition as Condition,
} from "../../../schemas/types/certificates-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy } from "../../kube/json.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { isCertificateChain, pemBlocks } from "../../kube/values/pem.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import { CONDITION_STATUSES } from "../checks/conditions.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkRequiredEnum } from "../checks/values.ts";
import { defineStatus, keepField } from "../define-status.ts";
import type { Write } from "../strategy.ts";

type Request = ObjectHeader & CertificateSigningRequest;

const DECISIONS = ["Approved", "Denied"];
const FINAL_TYPES = [...DECISIONS, "Failed"];

export const signingApproval = defineStatus<Request>({
  prepare(request, old, write) {
    keepField((request.status ??= {}), old.status ?? {}, "certificate");
    fillTimes(request, old, write);
  },
  checkUpdate: checkConditions,
});

export const signingStatus = defineStatus<Request>({
  prepare(request, old, write) {
    for (const type of DECISIONS) {
      // A signer cannot edit a decision.
      const [sent, repeat] = ofType(request, type);
      const [stored] = ofType(old, type);
      if (sent && stored && !repeat) conditionsOf(request)[conditionsOf(request).indexOf(sent)] = copy(stored);
    }
    fillTimes(request, old, write);
  },

  checkUpdate(request, old, errors) {
    checkConditions(request, old, errors);
    for (const type of DECISIONS) {
      if (ofType(request, type).length <= ofType(old, type).length) continue;
      errors.forbidden("status.conditions", `${type} is added through the approval subresource`);
    }
    const [certificate, issued] = [request.status?.certificate, old.status?.certificate];
    if (certificate === issued) return;
    if (issued) errors.forbidden("status.certificate", "field is immutable once it is set");
    if (certificate && !isCertificateChain(pemBlocks(atob(certificate)))) {
      errors.invalid("status.certificate", undefined, "expected certificates in PEM, and no other blocks");
    }
  },
});

function conditionsOf({ status }: Request): Condition[] {
  return status?.conditions ?? [];
}

function ofType(request: Request, type: string): Condition[] {
  return conditionsOf(request).filter((condition) => condition.type === type);
}

function fillTimes(request: Request, old: Request, { server }: Write<Request>): void {
  const now = timestampOf(server.now());
  const since = new Map(conditionsOf(old).map((each) => [`${each.status} ${each.type}`, each.lastTransitionTime]));
  for (const condition of conditionsOf(request)) {
    condition.lastUpdateTime ??= now;
    condition.lastTransitionTime ??= since.get(`${condition.status} ${condition.type}`) ?? now;
  }
}

function checkConditions(request: Request, old: Request, errors: FieldErrors): void {
  errors.at("status.conditions", conditionsOf(request), (conditions) => {
    errors.each("", conditions, ({ type, status }) => {
      if (!type) errors.required("type");
      checkRequiredEnum("status", status, FINAL_TYPES.includes(type) ? ["True"] : CONDITION_STATUSES, errors);
    });
    checkDistinct("", conditions, "type", ({ type }) => type, errors);
    if (DECISIONS.every((type) => ofType(request, type).length > 0)) {
      errors.invalid("", undefined, "a request cannot be both Approved and Denied");
    }
    for (const type of FINAL_TYPES) {
      if (ofType(request, type).length < ofType(old, type).length) errors.forbidden("", `${type} cannot be taken back`);
    }
  });
}
