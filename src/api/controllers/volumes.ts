import type { Kinds } from "../../kube/objects.ts";
import type { Cluster } from "../cluster.ts";
import { Account } from "./account.ts";
import { type Controller, changedIn } from "./controller.ts";

type Pod = Kinds["v1/Pod"];
type Claim = Kinds["v1/PersistentVolumeClaim"];
type Volume = Kinds["v1/PersistentVolume"];

const CLAIMS = "persistentvolumeclaims";

/** Holds a claim while a Pod on a node uses it. */
export function claimProtection(cluster: Cluster): Controller<Claim> {
  const account = new Account(cluster, "pvc-protection-controller");
  return {
    affectedBy(change) {
      if (change.resource !== "pods" || !change.previous) return changedIn(CLAIMS, change);
      const { namespace = "" } = change.previous.metadata;
      return claimsOf(change.previous as unknown as Pod).map((name) => ({ resource: CLAIMS, namespace, name }));
    },
    reconcile(claim) {
      const { name = "", namespace } = claim.metadata;
      const pods = (): readonly Pod[] => cluster.storage.list("pods", namespace) as unknown as readonly Pod[];
      const isInUse = (): boolean => pods().some((pod) => pod.spec.nodeName && claimsOf(pod).includes(name));
      return protect(account, claim, "kubernetes.io/pvc-protection", isInUse);
    },
  };
}

/** Holds a volume while it is bound. */
export function volumeProtection(cluster: Cluster): Controller<Volume> {
  const account = new Account(cluster, "pv-protection-controller");
  return {
    affectedBy: (change) => changedIn("persistentvolumes", change),
    reconcile: (volume) =>
      protect(account, volume, "kubernetes.io/pv-protection", () => volume.status?.phase === "Bound"),
  };
}

async function protect(
  account: Account,
  object: Claim | Volume,
  finalizer: string,
  isInUse: () => boolean,
): Promise<void> {
  const { finalizers = [], deletionTimestamp } = object.metadata;
  if (!finalizers.includes(finalizer)) {
    if (!deletionTimestamp) await account.patch(object, { metadata: { finalizers: [...finalizers, finalizer] } });
  } else if (deletionTimestamp && !isInUse()) await account.removeFinalizer(object, finalizer);
}

/** A Pod that has shut down lets go of its ephemeral claims, which it owns and may be waiting for. */
function claimsOf({ metadata, spec }: Pod): string[] {
  const hasShutDown = metadata.deletionGracePeriodSeconds === 0;
  return (spec.volumes ?? []).flatMap(({ name, persistentVolumeClaim, ephemeral }) => {
    if (ephemeral) return hasShutDown ? [] : `${metadata.name}-${name}`;
    return persistentVolumeClaim?.claimName ?? [];
  });
}
