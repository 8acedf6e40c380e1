import type { CertificateSigningRequestSpec } from "../../../schemas/types/certificates-v1.ts";
import { copy } from "../../kube/json.ts";
import { pathSegmentFault } from "../../kube/names.ts";
import type { ObjectHeader } from "../../kube/objects.ts";
import { keyInRequest, pemBlocks } from "../../kube/values/pem.ts";
import { signerNameFault } from "../certificates/signers.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { checkEnum, checkRequiredName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { signingApproval, signingStatus } from "./signing-status.ts";

const USAGES = (
  "any,cert sign,client auth,code signing,content commitment,crl sign,data encipherment,decipher only," +
  "digital signature,email protection,encipher only,ipsec end system,ipsec tunnel,ipsec user,key agreement," +
  "key encipherment,microsoft sgc,netscape sgc,ocsp signing,s/mime,server auth,signing,timestamping"
).split(",");
const SHORTEST_LIFE_SECONDS = 600;

export const certificateSigningRequest = defineKind<ObjectHeader & { spec: CertificateSigningRequestSpec }>({
  name: pathSegmentFault,
  status: {},
  subresources: { approval: signingApproval, status: signingStatus },

  // The requester is whoever makes the call, and nothing in the spec can change afterwards.
  prepare(object, { old, request }) {
    const { username, uid, groups, extra } = request.userInfo;
    object.spec = copy(
      old?.spec ?? ({ ...object.spec, username, uid, groups, extra } as CertificateSigningRequestSpec),
    );
  },

  check({ spec: { request, signerName, usages, expirationSeconds = SHORTEST_LIFE_SECONDS } }, errors, { old }) {
    if (old) return;
    if (!isRequest(atob(request ?? ""))) {
      errors.invalid("spec.request", undefined, "expected a PEM block of the type CERTIFICATE REQUEST");
    }
    checkRequiredName("spec.signerName", signerName, signerFault, errors);
    if (!usages) errors.required("spec.usages", 'expected at least one usage, such as "client auth"');
    errors.each("spec.usages", usages, (usage) => checkEnum("", usage, USAGES, errors));
    checkDistinct("spec.usages", usages, "", String, errors);
    if (expirationSeconds < SHORTEST_LIFE_SECONDS) {
      errors.invalid("spec.expirationSeconds", expirationSeconds, `expected ${SHORTEST_LIFE_SECONDS} or more`);
    }
  },
});

function signerFault(name: string): string | undefined {
  if (name === "kubernetes.io/legacy-unknown") return "this signer takes no new requests";
  return signerNameFault(name);
}

function isRequest(pem: string): boolean {
  const [block] = pemBlocks(pem);
  return block?.type === "CERTIFICATE REQUEST" && keyInRequest(block.der) !== undefined;
}
