// Volumes whose files the kubelet writes: ConfigMaps, Secrets, the downward API and projections of them.
import type * as core from "../../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../../kube/field-errors.ts";
import { volumeFileFault } from "../../checks/paths.ts";
import { checkRange, checkRequiredName, isRepeat } from "../../checks/values.ts";
import { checkFileFieldRef, checkResourceFieldRef } from "../containers/downward-api.ts";
import type { PodScope } from "../scope.ts";

export function checkSecretVolume(secret: core.SecretVolumeSource, errors: FieldErrors): void {
  if (!secret.secretName) errors.required("secretName");
  checkMode("defaultMode", secret.defaultMode, errors);
  errors.each("items", secret.items, checkItem);
}

export function checkConfigMapVolume(configMap: core.ConfigMapVolumeSource, errors: FieldErrors): void {
  checkMode("defaultMode", configMap.defaultMode, errors);
  checkNamedItems(configMap, errors);
}

export function checkDownwardApiVolume(source: core.DownwardAPIVolumeSource, errors: FieldErrors): void {
  checkMode("defaultMode", source.defaultMode, errors);
  // The server leaves `items[i]` out of these paths.
  for (const file of source.items ?? []) checkDownwardApiFile(file, errors);
}

export function checkProjectedVolume(volume: core.ProjectedVolumeSource, errors: FieldErrors, scope: PodScope): void {
  checkMode("defaultMode", volume.defaultMode, errors);
  errors.each("sources", volume.sources, checkProjection);

  const paths = new Set<string>();
  for (const { secret, configMap, downwardAPI, serviceAccountToken: token } of volume.sources ?? []) {
    for (const source of [secret, configMap, downwardAPI]) {
      for (const { path } of source?.items ?? []) {
        if (path && isRepeat(paths, path)) errors.invalid("", path, "two sources write to this path");
      }
    }
    if (!token) continue;
    const fault = volumeFileFault(token.path);
    if (!token.path) errors.required("path", "a serviceAccountToken needs a path");
    else if (fault && scope.enforces("local-token-path")) errors.invalid("path", token.path, fault);
  }
}

function checkProjection(projection: core.VolumeProjection, errors: FieldErrors): void {
  errors.at("secret", projection.secret, checkNamedItems);
  errors.at("configMap", projection.configMap, checkNamedItems);
  errors.at("downwardAPI", projection.downwardAPI, checkDownwardApiVolume);
  const lifetime = projection.serviceAccountToken?.expirationSeconds;
  checkRange("serviceAccountToken.expirationSeconds", lifetime, 600, 2 ** 32, errors);
  if (Object.keys(projection).length > 1) errors.forbidden("", "give each source an entry of its own");
}

function checkNamedItems({ name, items }: core.ConfigMapProjection, errors: FieldErrors): void {
  if (!name) errors.required("name");
  errors.each("items", items, checkItem);
}

function checkItem({ key, path, mode }: core.KeyToPath, errors: FieldErrors): void {
  if (!key) errors.required("key");
  checkRequiredName("path", path, volumeFileFault, errors);
  checkMode("mode", mode, errors);
}

function checkDownwardApiFile(file: core.DownwardAPIVolumeFile, errors: FieldErrors): void {
  const { fieldRef, resourceFieldRef } = file;
  checkRequiredName("path", file.path, volumeFileFault, errors);
  checkMode("mode", file.mode, errors);
  if (fieldRef) {
    errors.at("fieldRef", fieldRef, checkFileFieldRef);
    if (resourceFieldRef) errors.invalid("", file.path, "set fieldRef or resourceFieldRef, not both");
  } else if (resourceFieldRef) {
    errors.at("resourceFieldRef", resourceFieldRef, (ref) => checkResourceFieldRef(ref, errors, "file"));
  } else errors.required("", "each item needs a fieldRef or a resourceFieldRef");
}

function checkMode(step: string, mode: number | undefined, errors: FieldErrors): void {
  if (mode !== undefined && (mode < 0 || mode > 0o777)) {
    errors.invalid(step, mode, "expected a file mode from 0 to 0777 in octal, which is 511 in decimal");
  }
}
