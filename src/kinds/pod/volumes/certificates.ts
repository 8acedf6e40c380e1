// The sources of a projected volume that hold certificates.
import type { ClusterTrustBundleProjection, PodCertificateProjection } from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import {
  bundleNameFault,
  checkMaxExpiration,
  checkUserAnnotations,
  signerNameFault,
} from "../../certificates/signers.ts";
import { checkLabelSelector } from "../../checks/labels.ts";
import { volumeFileFault } from "../../checks/paths.ts";
import { checkEnum, checkName, checkRequiredName } from "../../checks/values.ts";

export const CERTIFICATE_PATHS = ["credentialBundlePath", "keyPath", "certificateChainPath"] as const;

const KEY_TYPES = ["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"];

export function checkTrustBundleProjection(source: ClusterTrustBundleProjection, errors: FieldErrors): void {
  const { name, signerName, labelSelector } = source;
  checkRequiredName("path", source.path, volumeFileFault, errors);
  if (name !== undefined && signerName !== undefined) errors.invalid("", undefined, "set name or signerName, not both");
  else if (name !== undefined) {
    if (!name) errors.required("name");
    const colon = Math.max(name.lastIndexOf(":"), 0);
    checkName("name", name, () => bundleNameFault(name, name.slice(0, colon)), errors);
    if (labelSelector) errors.invalid("labelSelector", undefined, "it goes with signerName, not with name");
  } else if (signerName !== undefined) {
    checkRequiredName("signerName", signerName, signerNameFault, errors);
    errors.at("labelSelector", labelSelector, checkLabelSelector);
  } else errors.required("", "set name or signerName");
}

export function checkCertificateProjection(source: PodCertificateProjection, errors: FieldErrors): void {
  const { signerName = "", keyType = "" } = source;
  checkRequiredName("signerName", signerName, signerNameFault, errors);
  checkEnum("keyType", keyType, KEY_TYPES, errors);
  checkMaxExpiration(source.maxExpirationSeconds, signerName, errors);
  errors.at("userAnnotations", source.userAnnotations, checkUserAnnotations);
  const fields = CERTIFICATE_PATHS.filter((field) => source[field]);
  for (const field of fields) checkName(field, source[field], volumeFileFault, errors);
  if (fields.length === 0) errors.required("", `set at least one of ${CERTIFICATE_PATHS.join(", ")}`);
}
