import type { CSIDriver, CSIStorageCapacity, StorageClass } from "../../../schemas/types/storage-v1.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Advice } from "../advice/advice.ts";
import { warnOfClaimSize } from "../advice/amounts.ts";
import { warnOfAnnotation, warnOfVolumeType } from "../advice/deprecations.ts";
import { warnOfNodeExpressions, warnOfNodeLabel } from "../advice/node-labels.ts";
import { isUnchanged } from "../checks/changes.ts";
import type { Write } from "../strategy.ts";

export const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
export const MOUNT_OPTIONS = "volume.beta.kubernetes.io/mount-options";

export function warnOfClaim({ metadata, spec }: Kinds["v1/PersistentVolumeClaim"], advice: Advice): void {
  warnOfAnnotation(metadata, CLASS_ANNOTATION, "set spec.storageClassName", advice);
  advice.at("spec", spec, warnOfClaimSize);
}

export function warnOfPersistentVolume({ metadata, spec }: Kinds["v1/PersistentVolume"], advice: Advice): void {
  warnOfAnnotation(metadata, CLASS_ANNOTATION, "set spec.storageClassName", advice);
  warnOfAnnotation(metadata, MOUNT_OPTIONS, "set spec.mountOptions", advice);
  if (spec.persistentVolumeReclaimPolicy === "Recycle") {
    advice.warn("spec.persistentVolumeReclaimPolicy", "Recycle is deprecated: let a StorageClass provision volumes");
  }
  const terms = spec.nodeAffinity?.required?.nodeSelectorTerms;
  advice.each("spec.nodeAffinity.required.nodeSelectorTerms", terms, warnOfNodeExpressions);
  // The server warns of these two only in a Pod.
  if (!spec.flocker && !spec.quobyte) advice.at("spec", spec, warnOfVolumeType);
}

export function warnOfStorageClass({ allowedTopologies }: StorageClass, advice: Advice): void {
  advice.each("allowedTopologies", allowedTopologies, ({ matchLabelExpressions }) =>
    advice.each("matchLabelExpressions", matchLabelExpressions, ({ key }) => warnOfNodeLabel("key", key, advice)),
  );
}

export function warnOfCapacity({ nodeTopology }: CSIStorageCapacity, advice: Advice): void {
  advice.at("nodeTopology", nodeTopology, warnOfNodeExpressions);
  for (const key in nodeTopology?.matchLabels) warnOfNodeLabel(`nodeTopology.matchLabels.${key}`, key, advice);
}

export function warnOfDriver({ spec }: CSIDriver, advice: Advice, { old, server }: Write<CSIDriver>): void {
  const asksForTokens = spec.tokenRequests && !isUnchanged(spec.tokenRequests, old?.spec.tokenRequests);
  if (server.gates.CSIServiceAccountTokenSecrets && asksForTokens && spec.serviceAccountTokenInSecrets === undefined) {
    advice.warn(
      "spec.serviceAccountTokenInSecrets",
      "unless it is true, tokens go in the volume context, which may be logged",
    );
  }
}
