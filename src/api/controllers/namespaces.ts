import { copy } from "../../kube/json.ts";
import type { Kinds, KubeObject } from "../../kube/objects.ts";
import { messageOf } from "../../kube/status.ts";
import type { Cluster } from "../cluster.ts";
import { type Condition, setCondition } from "../registry/conditions.ts";
import { Account } from "./account.ts";
import { type Controller, keyIn, subjectOf } from "./controller.ts";

type Namespace = Kinds["v1/Namespace"] & KubeObject;
type Contents = readonly (readonly [resource: string, objects: readonly KubeObject[]])[];

const FINALIZER = "kubernetes";

/** Empties a namespace that is being deleted, and then lets it go. */
export function namespaceDeletion(cluster: Cluster): Controller<Namespace> {
  const { storage, server } = cluster;
  const account = new Account(cluster, "namespace-controller");
  const contentsOf = (namespace: string): Contents =>
    storage
      .resources()
      .map((resource) => [resource, storage.list(resource, namespace)] as const)
      // Storage also lists a cluster-wide resource from within a namespace.
      .filter(([, [first]]) => first?.metadata.namespace === namespace);

  /** Gives the refusals, as one of them does not stop the rest. */
  async function deleteAll(objects: readonly KubeObject[]): Promise<string[]> {
    const refusals: string[] = [];
    for (const object of objects) {
      // This deletion overrules one that waits for dependents.
      if (object.metadata.deletionTimestamp && !object.metadata.finalizers?.includes("foregroundDeletion")) continue;
      await account.delete(object).catch((error: unknown) => refusals.push(messageOf(error)));
    }
    return refusals;
  }

  return {
    affectedBy(change) {
      const { name = "", namespace: within = "" } = subjectOf(change).metadata;
      const namespace = storage.get("namespaces", "", change.resource === "namespaces" ? name : within);
      return namespace?.metadata.deletionTimestamp ? [keyIn("namespaces", namespace)] : [];
    },
    async reconcile(namespace) {
      const {
        metadata: { name = "", deletionTimestamp },
        spec: { finalizers = [] } = {},
      } = namespace;
      if (!deletionTimestamp || finalizers.length === 0) return;
      const refusals = await deleteAll(storage.list("pods", name));
      // No Pod may outlive its NetworkPolicy.
      const waitsForPods = server.gates.OrderedNamespaceDeletion && storage.list("pods", name).length > 0;
      const others = waitsForPods ? [] : contentsOf(name).filter(([resource]) => resource !== "pods");
      refusals.push(...(await deleteAll(others.flatMap(([, objects]) => objects))));

      const left = contentsOf(name);
      const next = copy(namespace);
      // A cluster counts nothing while it waits for Pods.
      const counted = waitsForPods ? [] : left;
      for (const condition of conditionsOf(counted, refusals[0])) setCondition(next, condition, server.now());
      await account.setStatus(namespace, next.status);
      if (refusals[0]) throw new Error(refusals[0]);
      // A write of the status has queued another turn.
      if (left.length > 0 || storage.get("namespaces", "", name) !== namespace || !finalizers.includes(FINALIZER))
        return;
      const body = { ...namespace, spec: { finalizers: finalizers.filter((each) => each !== FINALIZER) } };
      await account.send(namespace, { verb: "update", subresource: "finalize", body });
    },
  };
}

/** What `kubectl describe` shows of a namespace that is stuck. */
function conditionsOf(left: Contents, refusal: string | undefined): Condition[] {
  const resources = left.map(([resource, objects]) => `${resource} (${objects.length})`).join(", ");
  const held = left.flatMap(([, objects]) => objects.flatMap(({ metadata }) => metadata.finalizers ?? []));
  const finalizers = [...new Set(held)].sort().join(", ");
  const fine = (reason: string, message: string): Omit<Condition, "type"> => ({ status: "False", reason, message });
  const stuck = (reason: string, message: string): Omit<Condition, "type"> => ({ status: "True", reason, message });
  return Object.entries({
    NamespaceDeletionDiscoveryFailure: fine("ResourcesDiscovered", "every resource is known"),
    NamespaceDeletionGroupVersionParsingFailure: fine("ParsedGroupVersions", "every API version is known"),
    NamespaceDeletionContentFailure: refusal
      ? stuck("ContentDeletionFailed", `a deletion was refused: ${refusal}`)
      : fine("ContentDeleted", "no deletion was refused"),
    NamespaceContentRemaining: resources
      ? stuck("SomeResourcesRemain", `objects remain: ${resources}`)
      : fine("ContentRemoved", "no object was counted"),
    NamespaceFinalizersRemaining: finalizers
      ? stuck("SomeFinalizersRemain", `objects are held by finalizers: ${finalizers}`)
      : fine("ContentHasNoFinalizers", "no finalizer was counted"),
  }).map(([type, condition]) => ({ type, ...condition }) as Condition);
}
