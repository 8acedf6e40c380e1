import type { Gates } from "../../release/gates.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { type FieldSet, isLeaf, isMember, rebuild, setOf } from "./field-set.ts";

/** Takes out of a set the fields that a write to some endpoint cannot change, and so cannot come to own. */
export type ResetFields = (fields: FieldSet) => FieldSet;

const SPEC = resetting("spec");
const STATUS = resetting("status");
const SPEC_AND_METADATA = resetting("spec", "metadata");

/** The endpoints that differ from the rule in `resetFieldsOf`. */
const RESET: Record<string, ResetFields> = {
  "apiservices/status": SPEC_AND_METADATA,
  certificatesigningrequests: resetting("spec", "status"),
  "certificatesigningrequests/approval": resetting("spec", "status.certificate"),
  "certificatesigningrequests/status": resetting("spec", "status.conditions"),
  "customresourcedefinitions/status": SPEC_AND_METADATA,
  "deployments/status": resetting("spec", "metadata.labels"),
  "devicetaintrules/status": SPEC_AND_METADATA,
  "flowschemas/status": SPEC_AND_METADATA,
  "namespaces/finalize": STATUS,
  "pods/status": resetting("spec", "metadata.deletionTimestamp", "metadata.ownerReferences"),
  "prioritylevelconfigurations/status": SPEC_AND_METADATA,
  "storageversionmigrations/status": SPEC_AND_METADATA,
  "storageversions/status": SPEC_AND_METADATA,
  "validatingadmissionpolicies/status": SPEC_AND_METADATA,
  "volumeattachments/status": SPEC_AND_METADATA,
};

export function resetFieldsOf(
  kind: KindSchema,
  subresource: string | undefined,
  gates: Gates,
): ResetFields | undefined {
  const endpoint = subresource ? `${kind.resource}/${subresource}` : kind.resource;
  const listed = kind.custom ? undefined : RESET[endpoint];
  const ofStatus = statusResetsMetadata(kind, gates) ? SPEC_AND_METADATA : SPEC;
  const ofObject = !subresource && kind.subResources.includes("status") ? STATUS : undefined;
  return listed ?? (subresource === "status" ? ofStatus : ofObject);
}

function resetting(...paths: string[]): ResetFields {
  const reset = setOf(...paths);
  return (fields) => outside(fields, reset);
}

function statusResetsMetadata({ custom, resource }: KindSchema, gates: Gates): boolean {
  if (custom || resource === "servicecidrs" || resource === "podgroups") return gates.resetsMetadataInStatus;
  return resource === "resourceclaims" && gates.resetsClaimMetadataInStatus;
}

function outside(fields: FieldSet, reset: FieldSet): FieldSet {
  if (!fields || !reset) return fields;
  return isLeaf(reset) ? undefined : rebuild(fields, isMember(fields), (child, step) => outside(child, reset[step]));
}
