import { copy, type JsonObject } from "../kube/json.ts";
import type { KubeObject } from "../kube/objects.ts";
import { ResourceError } from "../kube/resource-error.ts";
import type { Status } from "../kube/status.ts";
import { isDefinition } from "../pipeline/load/resources.ts";
import type { KindSchema } from "../schema/schemas.ts";
import { ADMIN } from "./access/authenticate.ts";
import type { Cluster } from "./cluster.ts";
import { Refusal } from "./errors.ts";
import { storageKeyOf } from "./registry/traits.ts";
import { toStorage } from "./registry/versions.ts";
import { allocate } from "./services/allocate.ts";
import { SERVICE_CIDR } from "./services/allocations.ts";
import { recordOwnership } from "./write/managers.ts";

const NAMESPACES = ["default", "kube-node-lease", "kube-public", "kube-system"];
const PRIORITIES = { "system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000 };

/** What an API server creates when it starts. */
export function builtInObjects(): KubeObject[] {
  const labels = { component: "apiserver", provider: "kubernetes" };
  return [
    ...NAMESPACES.map(namespaceNamed),
    ...Object.entries(PRIORITIES).map(([name, value]) => ({
      apiVersion: "scheduling.k8s.io/v1",
      kind: "PriorityClass",
      metadata: { name },
      value,
    })),
    {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "kubernetes", namespace: "default", labels },
      spec: { clusterIP: "10.96.0.1", ports: [{ name: "https", port: 443, targetPort: 6443 }] },
    },
    {
      apiVersion: "networking.k8s.io/v1",
      kind: "ServiceCIDR",
      metadata: { name: "kubernetes" },
      spec: { cidrs: [SERVICE_CIDR] },
    },
  ];
}

/**
 * Stores objects as if they had always been there: no policy or plugin sees them, and they keep their uid, age and
 * status. They must pass their kind's rules. Of two with one name the later stands, and a missing namespace is made.
 */
export async function seed(cluster: Cluster, objects: readonly KubeObject[], manager: string): Promise<void> {
  for (const given of objects.toSorted((a, b) => Number(isDefinition(b)) - Number(isDefinition(a)))) {
    const kind = cluster.schemas.find(given.apiVersion, given.kind);
    if (!kind) continue;
    const object = await prepared(cluster, kind, given, manager).catch((error: unknown) => {
      throw error instanceof Refusal ? faultOf(given, error.status) : error;
    });
    const { namespace } = object.metadata;
    if (namespace && !cluster.storage.get("namespaces", "", namespace))
      await seed(cluster, [namespaceNamed(namespace)], manager);
    cluster.storage.put(storageKeyOf(kind), await toStorage(cluster, kind, object));
  }
}

async function prepared(cluster: Cluster, kind: KindSchema, given: KubeObject, manager: string): Promise<KubeObject> {
  const write = await cluster.admission.begin({ object: given, userInfo: ADMIN, fieldValidation: "Ignore" });
  if ("allowed" in write) throw new Refusal(write.status);
  const object = write.object as KubeObject;
  const status = copy(object.status);
  recordOwnership({ cluster, request: { subresource: "" } }, kind, manager, {
    live: undefined,
    object,
    sent: given as JsonObject,
  });
  write.prepare();
  const { name = "", namespace = "" } = object.metadata;
  if (storageKeyOf(kind) === "services")
    allocate(cluster, object, { sent: given, old: cluster.storage.get("services", namespace, name) });
  if (!write.check()) throw new Refusal(write.denial?.status as Status);

  const { uid, creationTimestamp } = given.metadata;
  Object.assign(object.metadata, copy({ uid: uid || undefined, creationTimestamp: creationTimestamp || undefined }));
  // A CRD gets its conditions from this server.
  if (given.status && !isDefinition(given)) object.status = { ...(object.status as object), ...(status as object) };
  return object;
}

function faultOf(resource: KubeObject, { message, details }: Status): ResourceError {
  const [cause] = details?.causes ?? [];
  return new ResourceError(resource, cause?.field ?? "", cause?.message ?? message);
}

function namespaceNamed(name: string): KubeObject {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name } };
}
