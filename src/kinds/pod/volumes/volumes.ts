import type * as core from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../../kube/names.ts";
import { quantityOf } from "../../../kube/values/quantity.ts";
import { byteLength, checkRange, checkRequiredEnum, checkRequiredName } from "../../checks/values.ts";
import { checkClaimTemplateMetadata } from "../../metadata.ts";
import { checkClaimSpec } from "../../storage/claim-spec.ts";
import { PULL_POLICIES } from "../containers/image.ts";
import type { PodScope } from "../scope.ts";
import * as external from "./external.ts";
import { checkConfigMapVolume, checkDownwardApiVolume, checkProjectedVolume, checkSecretVolume } from "./files.ts";

type SourceName = Exclude<keyof core.Volume, "name">;
type SourceCheck<Source> = (source: Source, errors: FieldErrors, scope: PodScope) => void;

/** In the server's order: of several sources it checks the first, and forbids the others. */
const SOURCES: { [Name in SourceName]: SourceCheck<NonNullable<core.Volume[Name]>> } = {
  emptyDir: checkEmptyDir,
  hostPath: external.checkHostPath,
  gitRepo: external.checkGitRepo,
  gcePersistentDisk: external.checkGceDisk,
  awsElasticBlockStore: external.checkAwsDisk,
  secret: checkSecretVolume,
  nfs: external.checkNfs,
  iscsi: external.checkIscsi,
  glusterfs: external.needs("endpoints", "path"),
  flocker: external.checkFlocker,
  persistentVolumeClaim: external.needs("claimName"),
  rbd: external.needs("monitors", "image"),
  cinder: external.checkCinder,
  cephfs: external.needs("monitors"),
  quobyte: external.checkQuobyte,
  downwardAPI: checkDownwardApiVolume,
  fc: external.checkFibreChannel,
  flexVolume: external.checkFlexVolume,
  configMap: checkConfigMapVolume,
  azureFile: external.needs("secretName", "shareName"),
  vsphereVolume: external.needs("volumePath"),
  photonPersistentDisk: external.needs("pdID"),
  portworxVolume: external.needs("volumeID"),
  azureDisk: external.checkAzureDisk,
  storageos: external.checkStorageOs,
  projected: checkProjectedVolume,
  scaleIO: external.needs("gateway", "system", "volumeName"),
  csi: external.checkCsi,
  ephemeral: checkEphemeral,
  image: checkImage,
};
const SOURCE_NAMES = Object.keys(SOURCES) as SourceName[];

// How the server spells some sources in its paths.
const CHECKED_AS: { [Name in SourceName]?: string } = { gcePersistentDisk: "persistentDisk" };
const FORBIDDEN_AS: { [Name in SourceName]?: string } = { cephfs: "cephFS", downwardAPI: "downwarAPI" };

/** Also fills `scope.volumes`, with the valid ones only: to the server, a mount of any other names nothing. */
export function checkVolumes(errors: FieldErrors, scope: PodScope): void {
  const ownClaims = ephemeralClaimNames(scope);
  errors.each("volumes", scope.spec.volumes, (volume) => {
    const faults = errors.causes.length;
    checkSources(volume, errors, scope);
    checkRequiredName("name", volume.name, dnsLabelFault, errors);
    if (scope.volumes.has(volume.name)) errors.duplicate("name", volume.name);
    if (errors.causes.length === faults) scope.volumes.set(volume.name, volume);

    const claimName = volume.persistentVolumeClaim?.claimName;
    if (claimName && ownClaims?.has(claimName)) {
      errors.invalid(
        "persistentVolumeClaim.claimName",
        claimName,
        "an ephemeral volume of this Pod creates that claim",
      );
    }
  });
}

function ephemeralClaimNames({ spec, pod }: PodScope): Set<string> | undefined {
  let names: Set<string> | undefined;
  for (const { name, ephemeral } of spec.volumes ?? []) {
    if (ephemeral && pod?.name) (names ??= new Set()).add(`${pod.name}-${name}`);
  }
  return names;
}

function checkSources(volume: core.Volume, errors: FieldErrors, scope: PodScope): void {
  let first: SourceName | undefined;
  for (const name of sourceNames(volume)) {
    if (first) errors.forbidden(FORBIDDEN_AS[name] ?? name, `a volume has one source, and this one has ${first}`);
    else {
      const check = SOURCES[name] as SourceCheck<unknown>;
      errors.at(CHECKED_AS[name] ?? name, volume[name], (source) => check(source, errors, scope));
      first = name;
    }
  }

  const { name, iscsi } = volume;
  if (iscsi?.initiatorName !== undefined && byteLength(`${name}:${iscsi.targetPortal}`) > 64) {
    errors.invalid("name", name, "with an initiatorName, name and targetPortal together must be under 64 characters");
  }
  if (first === "ephemeral" && name && scope.pod?.name) {
    const fault = dnsSubdomainFault(`${scope.pod.name}-${name}`);
    if (fault) errors.invalid("name", name, `the claim will be named <pod>-<volume>: ${fault}`);
  }
}

function sourceNames(volume: core.Volume): SourceName[] {
  const names = Object.keys(volume).filter((key): key is SourceName => Object.hasOwn(SOURCES, key));
  return names.length > 1 ? SOURCE_NAMES.filter((name) => volume[name]) : names;
}

function checkImage({ reference, pullPolicy }: core.ImageVolumeSource, errors: FieldErrors, scope: PodScope): void {
  if (!reference) {
    const isNeeded = scope.server.gates.wantsImageReferenceInTemplates ? scope.enforces("image-reference") : scope.pod;
    if (isNeeded) errors.required("reference", "expected the name of an image");
  }
  checkRequiredEnum("pullPolicy", pullPolicy, PULL_POLICIES, errors);
}

function checkEmptyDir({ sizeLimit, mode }: core.EmptyDirVolumeSource, errors: FieldErrors): void {
  checkRange("mode", mode, 0, 0o1777, errors);
  if (sizeLimit && quantityOf(sizeLimit).sign < 0) errors.forbidden("sizeLimit", "expected 0 or more");
}

function checkEphemeral(source: core.EphemeralVolumeSource, errors: FieldErrors, { server }: PodScope): void {
  if (!source.volumeClaimTemplate) errors.required("volumeClaimTemplate");
  errors.at("volumeClaimTemplate", source.volumeClaimTemplate, ({ metadata, spec }) => {
    errors.at("metadata", metadata, checkClaimTemplateMetadata);
    errors.at("spec", spec, () => checkClaimSpec(spec, server.gates, errors));
  });
}
