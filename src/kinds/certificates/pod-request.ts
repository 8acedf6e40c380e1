import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import type { Labels } from "../../kube/selector.ts";
import { checkImmutable } from "../checks/changes.ts";
import { byteLength, checkName, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { podRequestStatus } from "./pod-request-status.ts";
import { checkMaxExpiration, checkUserAnnotations, DAY, signerNameFault } from "./signers.ts";

const SUBJECTS = ["pod", "serviceAccount", "node"] as const;
const MAX_UID_BYTES = 128;

type Spec = Record<`${(typeof SUBJECTS)[number]}${"Name" | "UID"}`, string> & {
  signerName: string;
  maxExpirationSeconds?: number;
  unverifiedUserAnnotations?: Labels;
  stubPKCS10Request?: string | null;
  pkixPublicKey?: string | null;
  proofOfPossession?: string | null;
};

/** What a kubelet writes to get a certificate for one of its Pods. */
export const podCertificateRequest = defineKind<ObjectHeader & { spec: Spec }>({
  name: dnsSubdomainFault,
  status: {},
  subresources: { status: podRequestStatus },

  defaults({ spec }) {
    spec.maxExpirationSeconds ??= DAY;
  },

  check({ spec }, errors, { old }) {
    if (old) checkImmutable("spec", spec, old.spec, errors);
    else errors.at("spec", spec, checkSpec);
  },
});

function checkSpec(spec: Spec, errors: FieldErrors): void {
  checkRequiredName("signerName", spec.signerName, signerNameFault, errors);
  checkMaxExpiration(spec.maxExpirationSeconds, spec.signerName, errors);
  errors.at("unverifiedUserAnnotations", spec.unverifiedUserAnnotations, checkUserAnnotations);
  for (const subject of SUBJECTS) {
    checkName(`${subject}Name`, spec[`${subject}Name`], dnsSubdomainFault, errors);
    const uid = spec[`${subject}UID`];
    if (!uid) errors.invalid(`${subject}UID`, uid, `expected the uid of the ${subject}`);
    else if (byteLength(uid) > MAX_UID_BYTES) errors.tooLong(`${subject}UID`, MAX_UID_BYTES);
  }

  const { stubPKCS10Request: request, pkixPublicKey: key, proofOfPossession: proof } = spec;
  if (request ? key || proof : !key || !proof) {
    errors.invalid(
      "",
      undefined,
      "set stubPKCS10Request, or else pkixPublicKey and proofOfPossession where they exist",
    );
  }
}
