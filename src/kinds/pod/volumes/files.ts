// Volumes whose files the kubelet writes: ConfigMaps, Secrets, the downward API and projections of them.

import type * as core from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { volumeFileFault } from "../../checks/paths.ts";
import { checkRange, checkRequiredName, isRepeat } from "../../checks/values.ts";
import { checkFileFieldRef, checkResourceFieldRef } from "../containers/downward-api.ts";
import type { PodScope } from "../scope.ts";
import { MAX_ID } from "../security/security-context.ts";
import { CERTIFICATE_PATHS, checkCertificateProjection, checkTrustBundleProjection } from "./certificates.ts";

export function checkSecretVolume(secret: core.SecretVolumeSource, errors: FieldErrors): void {
  if (!secret.secretName) errors.required("secretName");
  checkFileDefaults(secret, errors);
  errors.each("items", secret.items, checkItem);
}

export function checkConfigMapVolume(configMap: core.ConfigMapVolumeSource, errors: FieldErrors): void {
  checkFileDefaults(configMap, errors);
  checkNamedItems(configMap, errors);
}

export function checkDownwardApiVolume(source: core.DownwardAPIVolumeSource, errors: FieldErrors): void {
  checkFileDefaults(source, errors);
  // The server leaves `items[i]` out of these paths.
  for (const file of source.items ?? []) checkDownwardApiFile(file, errors);
}

export function checkProjectedVolume(volume: core.ProjectedVolumeSource, errors: FieldErrors, scope: PodScope): void {
  checkFileDefaults(volume, errors);
  errors.each("sources", volume.sources, checkProjection);

  const paths = new Set<string>();
  for (const source of volume.sources ?? []) {
    for (const path of pathsOf(source)) {
      if (path && isRepeat(paths, path)) errors.invalid("", path, "two sources write to this path");
    }
    const token = source.serviceAccountToken;
    if (!token) continue;
    const fault = volumeFileFault(token.path);
    if (!token.path) errors.required("path", "a serviceAccountToken needs a path");
    else if (fault && scope.enforces("local-token-path")) errors.invalid("path", token.path, fault);
  }
}

/** The server leaves a token's path out when it looks for clashes. */
function pathsOf(source: core.VolumeProjection): (string | undefined)[] {
  const { secret, configMap, downwardAPI, clusterTrustBundle, podCertificate } = source;
  const items = [...(secret?.items ?? []), ...(configMap?.items ?? []), ...(downwardAPI?.items ?? [])];
  const paths = [...items.map(({ path }) => path), clusterTrustBundle?.path];
  return podCertificate ? [...paths, ...CERTIFICATE_PATHS.map((field) => podCertificate[field])] : paths;
}

function checkProjection(projection: core.VolumeProjection, errors: FieldErrors): void {
  errors.at("secret", projection.secret, checkNamedItems);
  errors.at("configMap", projection.configMap, checkNamedItems);
  errors.at("downwardAPI", projection.downwardAPI, checkDownwardApiVolume);
  errors.at("clusterTrustBundle", projection.clusterTrustBundle, checkTrustBundleProjection);
  errors.at("podCertificate", projection.podCertificate, checkCertificateProjection);
  for (const source of ["serviceAccountToken", "clusterTrustBundle", "podCertificate"] as const) {
    errors.at(source, projection[source], checkOwner);
  }
  const lifetime = projection.serviceAccountToken?.expirationSeconds;
  checkRange("serviceAccountToken.expirationSeconds", lifetime, 600, 2 ** 32, errors);
  if (Object.keys(projection).length > 1) errors.forbidden("", "give each source an entry of its own");
}

function checkNamedItems({ name, items }: core.ConfigMapProjection, errors: FieldErrors): void {
  if (!name) errors.required("name");
  errors.each("items", items, checkItem);
}

function checkItem(item: core.KeyToPath, errors: FieldErrors): void {
  const { key, path, mode } = item;
  checkOwner(item, errors);
  if (!key) errors.required("key");
  checkRequiredName("path", path, volumeFileFault, errors);
  checkMode("mode", mode, errors);
}

function checkDownwardApiFile(file: core.DownwardAPIVolumeFile, errors: FieldErrors): void {
  const { fieldRef, resourceFieldRef } = file;
  checkRequiredName("path", file.path, volumeFileFault, errors);
  checkMode("mode", file.mode, errors);
  checkOwner(file, errors);
  if (fieldRef) {
    errors.at("fieldRef", fieldRef, checkFileFieldRef);
    if (resourceFieldRef) errors.invalid("", file.path, "set fieldRef or resourceFieldRef, not both");
  } else if (resourceFieldRef) {
    errors.at("resourceFieldRef", resourceFieldRef, (ref) => checkResourceFieldRef(ref, errors, "file"));
  } else errors.required("", "each item needs a fieldRef or a resourceFieldRef");
}

function checkFileDefaults(
  { defaultMode, defaultUser }: { defaultMode?: number; defaultUser?: number },
  errors: FieldErrors,
): void {
  checkMode("defaultMode", defaultMode, errors);
  checkRange("defaultUser", defaultUser, 0, MAX_ID, errors);
}

function checkOwner({ user }: { user?: number }, errors: FieldErrors): void {
  checkRange("user", user, 0, MAX_ID, errors);
}

function checkMode(step: string, mode: number | undefined, errors: FieldErrors): void {
  if (mode !== undefined && (mode < 0 || mode > 0o777)) {
    errors.invalid(step, mode, "expected a file mode from 0 to 0777 in octal, which is 511 in decimal");
  }
}
