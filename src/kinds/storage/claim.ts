import type { PersistentVolumeClaimSpec, TypedLocalObjectReference } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { copy } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { quantityOf } from "../../kube/values/quantity.ts";
import { checkImmutable, isUnchanged } from "../checks/changes.ts";
import { roundResources } from "../checks/resources.ts";
import { defineKind } from "../define-kind.ts";
import type { Server } from "../strategy.ts";
import { checkClaimSpec, defaultClaimSpec } from "./claim-spec.ts";
import { claimStatus } from "./status.ts";
import { CLASS_ANNOTATION, warnOfClaim } from "./warnings.ts";

type Claim = Kinds["v1/PersistentVolumeClaim"];

export const persistentVolumeClaim = defineKind<Claim>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  status: { phase: "Pending" },
  subresources: { status: claimStatus },
  warnings: warnOfClaim,

  defaults({ spec, status = {} }) {
    defaultClaimSpec(spec);
    status.phase ||= "Pending";
    roundResources(status.capacity);
    roundResources(status.allocatedResources);
  },

  prepare({ spec }, { old, server }) {
    if (!server.gates.VolumeAttributesClass && old?.spec.volumeAttributesClassName === undefined) {
      delete spec.volumeAttributesClassName;
    }
    const isInReach = server.gates.CrossNamespaceVolumeDataSource || !spec.dataSourceRef?.namespace;
    if (!(server.gates.AnyVolumeDataSource && isInReach) && !old?.spec.dataSourceRef) delete spec.dataSourceRef;
    const hadSource = old?.spec.dataSource ?? old?.spec.dataSourceRef;
    if (!hadSource && !spec.dataSourceRef && !isClaimOrSnapshot(spec.dataSource)) delete spec.dataSource;
    if (server.gates.AnyVolumeDataSource) mirrorDataSources(spec);
  },

  check({ spec }, errors, { old, server }) {
    errors.at("spec", spec, () => checkClaimSpec(spec, server.gates, errors, old?.spec));
  },

  checkUpdate(claim, old, errors, { server }) {
    const allowed = copy(old.spec);
    if (server.gates.AnyVolumeDataSource) mirrorDataSources(allowed);
    allowClassChange(allowed, claim, old, errors);
    allowed.volumeName ||= claim.spec.volumeName;
    if (old.status?.phase === "Bound") allowBoundChanges(allowed, claim.spec, errors);
    if (!isUnchanged(claim.spec, allowed)) {
      errors.forbidden("spec", "spec is immutable, but for the size and volumeAttributesClassName of a bound claim");
    }
    checkShrinking(claim, old, server, errors);
    checkImmutable("volumeMode", claim.spec.volumeMode, old.spec.volumeMode, errors);
    checkAttributesClassChange(claim, old, server, errors);
  },
});

/** The server silently ignores any other `dataSource`, as it did before `dataSourceRef` existed. */
function isClaimOrSnapshot(source: TypedLocalObjectReference | undefined): boolean {
  if (source?.kind === "VolumeSnapshot") return source.apiGroup === "snapshot.storage.k8s.io";
  return source?.kind === "PersistentVolumeClaim" && !source.apiGroup;
}

function mirrorDataSources(spec: PersistentVolumeClaimSpec): void {
  if (spec.dataSource) spec.dataSourceRef ??= { ...spec.dataSource };
  else if (spec.dataSourceRef && !spec.dataSourceRef.namespace) {
    const { apiGroup, kind, name } = spec.dataSourceRef;
    spec.dataSource = { apiGroup, kind, name };
  }
}

/** A claim without a class can be given one, which must be the one in its annotation if it has that. */
function allowClassChange(allowed: PersistentVolumeClaimSpec, claim: Claim, old: Claim, errors: FieldErrors): void {
  const annotated = claim.metadata.annotations?.[CLASS_ANNOTATION];
  const wasAnnotated = old.metadata.annotations?.[CLASS_ANNOTATION];
  const name = claim.spec.storageClassName;
  const isAdopted = name !== undefined && old.spec.storageClassName === undefined && name === (wasAnnotated ?? name);
  if (isAdopted) allowed.storageClassName = name;
  if (isAdopted && annotated === undefined) return;
  checkImmutable(`metadata.annotations.${CLASS_ANNOTATION}`, annotated ?? "", wasAnnotated ?? "", errors);
}

function allowBoundChanges(
  allowed: PersistentVolumeClaimSpec,
  spec: PersistentVolumeClaimSpec,
  errors: FieldErrors,
): void {
  const requests = spec.resources?.requests;
  if (allowed.resources?.requests && (requests || errors.isSentEmpty("spec.resources.requests"))) {
    const { storage: _, ...others } = allowed.resources.requests;
    const resized = requests?.storage ? { ...others, storage: requests.storage } : others;
    allowed.resources.requests = Object.keys(resized).length > 0 ? resized : undefined;
  }
  allowed.volumeAttributesClassName = spec.volumeAttributesClassName;
}

function checkAttributesClassChange({ spec }: Claim, old: Claim, { gates }: Server, errors: FieldErrors): void {
  const [name, oldName] = [spec.volumeAttributesClassName, old.spec.volumeAttributesClassName];
  if (name === oldName) return;
  const field = "spec.volumeAttributesClassName";
  const isApplied = gates.takesBackAttributesClass
    ? old.status?.currentVolumeAttributesClassName !== undefined
    : oldName !== undefined;
  if (!gates.VolumeAttributesClass) errors.forbidden(field, "it cannot change while its feature gate is off");
  else if (isApplied && !name) errors.forbidden(field, "a class that has been applied can be changed, but not removed");
}

/** A failed expansion may be taken back, as far as just above the volume's real size. */
function checkShrinking({ spec }: Claim, old: Claim, { gates }: Server, errors: FieldErrors): void {
  const size = quantityOf(spec.resources?.requests?.storage);
  const oldSize = quantityOf(old.spec.resources?.requests?.storage);
  const floor =
    gates.RecoverVolumeExpansionFailure || old.status?.allocatedResources
      ? quantityOf(old.status?.capacity?.storage)
      : oldSize;
  if (size.compare(oldSize) < 0 && size.compare(floor) <= 0) {
    errors.forbidden("spec.resources.requests.storage", `a volume cannot shrink: expected more than ${floor}`);
  }
}
