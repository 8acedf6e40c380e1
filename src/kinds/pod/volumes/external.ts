// Storage outside the Pod. A PersistentVolume has many of the same sources.
import type * as core from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../../kube/names.ts";
import { backstepFault, relativePathFault } from "../../checks/paths.ts";
import { byteLength, checkEnum, checkName, checkPresent, checkRange, checkRequiredName } from "../../checks/values.ts";
import { checkDriverName } from "../../storage/driver-name.ts";

const HOST_PATH_TYPES = [
  "",
  "BlockDevice",
  "CharDevice",
  "Directory",
  "DirectoryOrCreate",
  "File",
  "FileOrCreate",
  "Socket",
];
const HOST_AND_PORT = /^(?:\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/;

/** For the sources that only need some fields to be set. */
export function needs<T>(...fields: (keyof T & string)[]): (source: T, errors: FieldErrors) => void {
  return (source, errors) => checkPresent(source, fields, errors);
}

export function checkHostPath({ path, type }: core.HostPathVolumeSource, errors: FieldErrors): void {
  checkRequiredName("path", path, backstepFault, errors);
  if (path) checkEnum("type", type, HOST_PATH_TYPES, errors);
}

export function checkGitRepo({ repository, directory }: core.GitRepoVolumeSource, errors: FieldErrors): void {
  if (!repository) errors.required("repository");
  checkName("directory", directory, relativePathFault, errors);
}

export function checkNfs(nfs: core.NFSVolumeSource, errors: FieldErrors): void {
  checkPresent(nfs, ["server", "path"], errors);
  if (!nfs.path.startsWith("/")) errors.invalid("path", nfs.path, 'expected an absolute path, starting with "/"');
}

export function checkGceDisk({ pdName, partition }: core.GCEPersistentDiskVolumeSource, errors: FieldErrors): void {
  if (!pdName) errors.required("pdName");
  checkRange("partition", partition, 0, 255, errors);
}

export function checkAwsDisk(disk: core.AWSElasticBlockStoreVolumeSource, errors: FieldErrors): void {
  if (!disk.volumeID) errors.required("volumeID");
  checkRange("partition", disk.partition, 0, 255, errors);
}

export function checkAzureDisk(disk: core.AzureDiskVolumeSource, errors: FieldErrors): void {
  checkPresent(disk, ["diskName", "diskURI"], errors);
  checkEnum("cachingMode", disk.cachingMode, ["None", "ReadOnly", "ReadWrite"], errors);
  checkEnum("kind", disk.kind, ["Dedicated", "Managed", "Shared"], errors);
  const prefix = disk.kind === "Managed" ? "/subscriptions/" : "https://";
  if (!disk.diskURI.startsWith(prefix)) errors.notSupported("diskURI", disk.diskURI, [`${prefix}…`]);
}

export function checkIscsi(iscsi: core.ISCSIVolumeSource, errors: FieldErrors): void {
  if (!iscsi.targetPortal) errors.required("targetPortal");
  checkRequiredName("iqn", iscsi.iqn, iscsiNameFault, errors);
  checkRange("lun", iscsi.lun, 0, 255, errors);
  if ((iscsi.chapAuthDiscovery || iscsi.chapAuthSession) && !iscsi.secretRef) {
    errors.required("secretRef", "CHAP authentication needs a Secret");
  }
  if (iscsi.initiatorName !== undefined) checkName("initiatorname", iscsi.initiatorName, iscsiNameFault, errors);
}

function iscsiNameFault(name: string): string | undefined {
  if (/^iqn\.\d{4}-\d{2}\.[-.A-Za-z0-9]+:[^,;*&$|\t\n\f\r ]+$/.test(name)) return undefined;
  if (/^(?:eui.[A-Za-z0-9]{16}|naa.[A-Za-z0-9]{32})$/.test(name)) return undefined;
  return 'expected an iSCSI name: "iqn.2001-04.com.example:disk", "eui." and 16 characters, or "naa." and 32';
}

export function checkFibreChannel({ targetWWNs, wwids, lun }: core.FCVolumeSource, errors: FieldErrors): void {
  if (!targetWWNs) {
    if (!wwids) errors.required("targetWWNs", "set targetWWNs or wwids");
    return;
  }
  if (wwids) errors.invalid("targetWWNs", targetWWNs, "set targetWWNs or wwids, not both");
  if (lun === undefined) errors.required("lun", "targetWWNs needs a lun");
  checkRange("lun", lun, 0, 255, errors);
}

export function checkFlocker({ datasetName, datasetUUID }: core.FlockerVolumeSource, errors: FieldErrors): void {
  if (!datasetName && !datasetUUID) errors.required("", "set datasetName or datasetUUID");
  if (datasetName && datasetUUID) errors.invalid("", undefined, "set datasetName or datasetUUID, not both");
  if (datasetName?.includes("/")) errors.invalid("datasetName", datasetName, 'a name cannot contain "/"');
}

export function checkQuobyte({ registry, tenant, volume }: core.QuobyteVolumeSource, errors: FieldErrors): void {
  const expected = "expected host:port, or several with commas between";
  if (!registry) errors.required("registry", expected);
  else if (byteLength(tenant ?? "") > 64) errors.required("tenant", "expected a UUID of at most 64 characters");
  else if (!registry.split(",").every((pair) => HOST_AND_PORT.test(pair))) {
    errors.invalid("registry", registry, expected);
  }
  if (!volume) errors.required("volume");
}

export function checkFlexVolume({ driver, options }: core.FlexVolumeSource, errors: FieldErrors): void {
  if (!driver) errors.required("driver");
  for (const key in options) {
    if (/(?:^|\.)(?:kubernetes|k8s)\.io$/i.test(key.split("/")[0] as string)) {
      errors.invalid(`options[${key}]`, key, "options under kubernetes.io and k8s.io are reserved");
    }
  }
}

export function checkCinder({ volumeID, secretRef }: core.CinderVolumeSource, errors: FieldErrors): void {
  if (!volumeID) errors.required("volumeID");
  if (secretRef && !secretRef.name) errors.required("secretRef.name");
}

export function checkStorageOs(source: core.StorageOSVolumeSource, errors: FieldErrors): void {
  checkRequiredName("volumeName", source.volumeName, dnsLabelFault, errors);
  if (source.volumeNamespace) checkName("volumeNamespace", source.volumeNamespace, dnsLabelFault, errors);
  if (source.secretRef && !source.secretRef.name) errors.required("secretRef.name");
}

export function checkCsi({ driver, nodePublishSecretRef: secret }: core.CSIVolumeSource, errors: FieldErrors): void {
  checkDriverName("driver", driver, errors);
  if (secret?.name) checkName("name", secret.name, dnsSubdomainFault, errors);
  else if (secret) errors.required("nodePublishSecretRef.name");
}
