import type * as core from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import { isUnchanged } from "../checks/changes.ts";
import { backstepFault } from "../checks/paths.ts";
import { byteLength, checkName, checkPresent, checkRequiredName } from "../checks/values.ts";
import * as external from "../pod/volumes/external.ts";
import { checkDriverName } from "./driver-name.ts";

type Spec = core.PersistentVolumeSpec;
type SourceChecks = { [Name in keyof Spec]: (source: NonNullable<Spec[Name]>, errors: FieldErrors) => void };

/** In the server's order: of several sources it checks the first, and forbids the others. */
const SOURCES: SourceChecks = {
  hostPath: external.checkHostPath,
  gcePersistentDisk: external.checkGceDisk,
  awsElasticBlockStore: external.checkAwsDisk,
  glusterfs: checkGluster,
  flocker: external.checkFlocker,
  nfs: external.checkNfs,
  rbd: external.needs("monitors", "image"),
  quobyte: external.checkQuobyte,
  cephfs: external.needs("monitors"),
  iscsi: checkIscsi,
  cinder: withSecretNamespace(external.checkCinder),
  fc: external.checkFibreChannel,
  flexVolume: external.checkFlexVolume,
  azureFile: checkAzureFile,
  vsphereVolume: external.needs("volumePath"),
  photonPersistentDisk: external.needs("pdID"),
  portworxVolume: external.needs("volumeID"),
  azureDisk: external.checkAzureDisk,
  scaleIO: external.needs("gateway", "system", "volumeName"),
  local: ({ path }, errors) => checkRequiredName("path", path, backstepFault, errors),
  storageos: withSecretNamespace(external.checkStorageOs),
  csi: checkCsi,
};
const SOURCE_NAMES = Object.keys(SOURCES) as (keyof Spec)[];
const WITHOUT_MOUNT_ANNOTATION = "csi fc flexVolume flocker hostPath local portworxVolume scaleIO storageos".split(" ");
const CSI_SECRETS = [
  "controllerPublishSecretRef",
  "controllerExpandSecretRef",
  "nodePublishSecretRef",
  "nodeExpandSecretRef",
] as const;

export function checkSource(spec: Spec, volumeName: string, errors: FieldErrors): void {
  const present = SOURCE_NAMES.filter((name) => spec[name]);
  const [first] = present;
  if (!first) errors.required("", "say where the volume is, with a source such as csi, nfs or hostPath");
  for (const name of present) {
    // The server lets a flexVolume stand beside an earlier source, and spells two of these paths its own way.
    if (name === first || name === "flexVolume") {
      const check = SOURCES[name] as (source: unknown, errors: FieldErrors) => void;
      errors.at(name === "gcePersistentDisk" ? "persistentDisk" : name, spec[name], check);
    } else errors.forbidden(name === "cephfs" ? "cephFS" : name, `a volume has one source, and this one has ${first}`);
  }

  const { iscsi, nodeAffinity } = spec;
  if (first === "local" && !nodeAffinity) errors.required("nodeAffinity", "say which node a local volume is on");
  if (
    first === "iscsi" &&
    iscsi?.initiatorName !== undefined &&
    byteLength(`${volumeName}:${iscsi.targetPortal}`) > 64
  ) {
    const remedy = "with an initiatorName, the volume's name and targetPortal together must be under 64 characters";
    errors.invalid("iscsi.targetportal", iscsi.targetPortal, remedy);
  }
}

export function takesMountAnnotation(spec: Spec): boolean {
  return SOURCE_NAMES.some((name) => spec[name] && !WITHOUT_MOUNT_ANNOTATION.includes(name));
}

/** The one change allowed is to give a CSI volume the secret for expanding it. */
export function isSameSource(spec: Spec, old: Spec): boolean {
  const csi = old.csi && { controllerExpandSecretRef: spec.csi?.controllerExpandSecretRef, ...old.csi };
  return SOURCE_NAMES.every((name) => isUnchanged(spec[name], name === "csi" ? csi : old[name]));
}

/** A volume is in no namespace, so its reference to a Secret must name one. */
function withSecretNamespace<Source extends { secretRef?: core.SecretReference }>(
  check: (source: NoInfer<Source>, errors: FieldErrors) => void,
): (source: Source, errors: FieldErrors) => void {
  return (source, errors) => {
    check(source, errors);
    if (source.secretRef && !source.secretRef.namespace) errors.required("secretRef.namespace");
  };
}

function checkGluster(source: core.GlusterfsPersistentVolumeSource, errors: FieldErrors): void {
  checkPresent(source, ["endpoints", "path"], errors);
  errors.at("endpointsNamespace", source.endpointsNamespace, (name) => checkName("", name, dnsLabelFault, errors));
}

function checkIscsi(source: core.ISCSIPersistentVolumeSource, errors: FieldErrors): void {
  external.checkIscsi(source, errors);
  if (source.secretRef && !source.secretRef.name) errors.required("secretRef.name");
}

function checkAzureFile(source: core.AzureFilePersistentVolumeSource, errors: FieldErrors): void {
  checkPresent(source, ["secretName", "shareName"], errors);
  if (source.secretNamespace === "") errors.required("secretNamespace");
}

function checkCsi(source: core.CSIPersistentVolumeSource, errors: FieldErrors): void {
  checkDriverName("driver", source.driver, errors);
  if (!source.volumeHandle) errors.required("volumeHandle");
  for (const field of CSI_SECRETS) {
    errors.at(field, source[field], ({ name, namespace }) => {
      checkRequiredName("name", name, dnsSubdomainFault, errors);
      checkRequiredName("namespace", namespace, dnsLabelFault, errors);
    });
  }
}
