import type { Crd } from "../../kinds/definition/types.ts";
import { equal, getKey } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { Cluster } from "../cluster.ts";
import { type Condition, hasCondition, setCondition } from "../registry/conditions.ts";
import { DEFINITIONS } from "../registry/traits.ts";
import { DEFINITION_FINALIZER } from "../write/deletion.ts";
import { putAsServer } from "../write/managers.ts";
import { acceptNames } from "./names.ts";

export type Definition = Crd & KubeObject;

const ESTABLISHED = {
  type: "Established",
  status: "True",
  reason: "InitialNamesAccepted",
  message: "the initial names have been accepted",
};
const NOT_ESTABLISHED = {
  type: "Established",
  status: "False",
  reason: "NotAccepted",
  message: "not all names are accepted",
};

export function definitionsIn({ storage }: Cluster): readonly Definition[] {
  return storage.list(DEFINITIONS) as readonly Definition[];
}

/** What the API server's own controllers do to CRDs: they accept names, establish, and clear up after a deletion. */
export function reconcileDefinitions(cluster: Cluster): void {
  for (const crd of definitionsIn(cluster)) {
    if (crd.metadata.deletionTimestamp) finalize(cluster, crd);
    else if (!equal(crd.spec.names, crd.status.acceptedNames) || !hasCondition(crd, "Established"))
      establish(cluster, crd);
  }
}

function establish(cluster: Cluster, crd: Definition): void {
  const siblings = definitionsIn(cluster).filter((other) => other !== crd && other.spec.group === crd.spec.group);
  const taken = siblings.flatMap(({ status }) => status.acceptedNames ?? []);
  const { names, condition } = acceptNames(crd.spec.names, crd.status.acceptedNames ?? { plural: "", kind: "" }, taken);

  const next = { ...crd, status: { ...crd.status, acceptedNames: names } };
  const isEstablished = hasCondition(crd, "Established") || condition.status === "True";
  for (const each of [...approvalOf(crd), condition, isEstablished ? ESTABLISHED : NOT_ESTABLISHED]) {
    setCondition(next, each, cluster.server.now());
  }
  if (!equal(next.status, crd.status)) putAsServer(cluster, next, "status");
}

function approvalOf({ metadata, spec }: Definition): Condition[] {
  const approval = getKey(metadata.annotations, "api-approved.kubernetes.io");
  if (!approval || !/(?:^|\.)(?:k8s|kubernetes)\.io$/.test(spec.group)) return [];
  const type = "KubernetesAPIApprovalPolicyConformant";
  return approval.startsWith("unapproved")
    ? [{ type, status: "False", reason: "UnapprovedAnnotation", message: `not approved: "${approval}"` }]
    : [{ type, status: "True", reason: "ApprovedAnnotation", message: `approved in ${approval}` }];
}

/** Deletes a CRD's objects, which admission does not see, and lets the CRD go once their finalizers have run. */
function finalize(cluster: Cluster, crd: Definition): void {
  const { storage, schemas, server } = cluster;
  const { name = "", finalizers = [] } = crd.metadata;
  if (!finalizers.includes(DEFINITION_FINALIZER)) return;
  const isBuiltIn = schemas.versionsOf(crd.spec.group, crd.spec.names.plural).some(({ custom }) => !custom);

  for (const object of isBuiltIn ? [] : storage.list(name)) {
    const { metadata } = object;
    if (!metadata.finalizers?.length) storage.remove(name, object);
    else if (!metadata.deletionTimestamp) {
      const marks = { deletionTimestamp: timestampOf(server.now()), deletionGracePeriodSeconds: 0 };
      storage.put(name, {
        ...object,
        metadata: { ...metadata, ...marks, generation: Number(metadata.generation) + 1 },
      });
    }
  }

  const next = { ...crd, metadata: { ...crd.metadata } };
  if (!isBuiltIn && storage.list(name).length > 0) {
    const message = "its objects are being deleted";
    setCondition(
      next,
      { type: "Terminating", status: "True", reason: "InstanceDeletionInProgress", message },
      server.now(),
    );
    if (!equal(next.status, crd.status)) putAsServer(cluster, next, "status");
  } else if (finalizers.length === 1) storage.remove(DEFINITIONS, crd);
  else {
    next.metadata.finalizers = finalizers.filter((finalizer) => finalizer !== DEFINITION_FINALIZER);
    setCondition(
      next,
      { type: "Terminating", status: "False", reason: "InstanceDeletionCompleted", message: "removed all instances" },
      server.now(),
    );
    putAsServer(cluster, next, "status");
  }
}
