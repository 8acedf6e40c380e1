import type { CertificateSigningRequestSpec } from "../../../schemas/types/certificates-v1.ts";
import { attributesIn, pemBlocks, signedFields } from "../../kube/values/pem.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";

const CLIENT_SIGNER = "kubernetes.io/kube-apiserver-client";
/** 2.5.4.10. The API server reads a client's organizations as its groups. */
const ORGANIZATION = "\x55\x04\x0a";

/** Refuses a request for a client certificate that no RBAC rule could restrain. */
export function certificateSubjectRestriction(): Plugin {
  return definePlugin({
    name: "CertificateSubjectRestriction",
    match: { kinds: ["certificates.k8s.io/v1/CertificateSigningRequest"], operations: ["CREATE"] },
    validate({ object, deny }) {
      const spec = object.spec as CertificateSigningRequestSpec;
      if (spec.signerName !== CLIENT_SIGNER) return;
      const [block] = pemBlocks(atob(spec.request ?? ""));
      const [, subject] = signedFields(block?.der ?? "");
      if (attributesIn(subject).some(([id, value]) => id === ORGANIZATION && value === "system:masters")) {
        deny(`the signer ${CLIENT_SIGNER} issues no certificate for the group system:masters`);
      }
    },
  });
}
