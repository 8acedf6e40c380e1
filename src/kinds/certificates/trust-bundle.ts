import type { ObjectHeader } from "../../kube/objects.ts";
import { pemBlocks } from "../../kube/values/pem.ts";
import { checkImmutable } from "../checks/changes.ts";
import { byteLength, checkName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { bundleNameFault, signerNameFault } from "./signers.ts";

const MAX_BUNDLE_BYTES = 1024 * 1024;
/** The DER of a basicConstraints extension, critical or not, up to its `cA: true`. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: DER is binary
const IS_AUTHORITY = /\x06\x03\x55\x1d\x13(?:\x01\x01.)?\x04.\x30.\x01\x01\xff/s;

export const clusterTrustBundle = defineKind<ObjectHeader & { spec: { signerName?: string; trustBundle: string } }>({
  name: (name, _, { spec }) => bundleNameFault(name, spec.signerName),
  checksNameOnUpdate: true,

  check({ spec: { signerName, trustBundle } }, errors, { old }) {
    if (signerName) checkName("spec.signerName", signerName, signerNameFault, errors);
    if (trustBundle === old?.spec.trustBundle) return;
    if (byteLength(trustBundle) > MAX_BUNDLE_BYTES) errors.tooLong("spec.trustBundle", MAX_BUNDLE_BYTES);
    else {
      const fault = bundleFault(trustBundle);
      if (fault) errors.invalid("spec.trustBundle", undefined, fault);
    }
  },

  checkUpdate: ({ spec }, old, errors) =>
    checkImmutable("spec.signerName", spec.signerName, old.spec.signerName, errors),
});

function bundleFault(pem: string): string | undefined {
  const seen = new Set<string>();
  for (const { type, der } of pemBlocks(pem)) {
    const block = `block ${seen.size + 1}`;
    if (type !== "CERTIFICATE") return `${block} is a ${type}: expected only certificates`;
    if (!IS_AUTHORITY.test(der)) return `${block} is not the certificate of an authority`;
    if (seen.has(der)) return `${block} repeats an earlier one`;
    seen.add(der);
  }
  return seen.size > 0 ? undefined : "expected at least one certificate in PEM";
}
