import { replicasPathOf, type Scale, scaleOf, valueAt, withReplicas } from "../../kinds/autoscaling/scale.ts";
import type { JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { entriesOf } from "../../patch/fields/entries.ts";
import { haveSameContent } from "../../patch/fields/ownership.ts";
import { entriesFromScale, entriesOfScale } from "../../patch/fields/scale.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call } from "../cluster.ts";
import { refusal, unclassified } from "../errors.ts";
import { get } from "../read/get.ts";
import { getStored, retrying } from "../registry/stored.ts";
import { present } from "../registry/versions.ts";
import type { Answer } from "../request.ts";
import { admitWrite, checkChange } from "../write/admit.ts";
import { commit } from "../write/commit.ts";
import { setEntries } from "../write/managers.ts";
import { type WriteOptions, writeOptionsOf } from "../write/options.ts";
import { propose } from "../write/proposal.ts";

/** What the server patches when a custom resource has no count yet. */
const UNSET = -(2 ** 31);

export function handleScale(call: Call): Promise<Answer> {
  return call.request.verb === "get" ? getScale(call) : updateScale(call);
}

async function getScale(call: Call): Promise<Answer> {
  const { kind } = call;
  const { body: parent } = await get(call);
  const path = replicasPathOf(kind).join(".");
  // The server has no better code for this.
  if (valueAt(parent as JsonObject, path) === undefined) throw refusal(500, `the ${kind.kind} has no ${path} to scale`);
  return { code: 200, body: scaleOf(parent, kind) };
}

/** Admission sees the Scale. The change that it makes to its parent is then held to the parent's rules. */
function updateScale(call: Call): Promise<Answer> {
  const { cluster, kind, request } = call;
  const options = writeOptionsOf(request);
  const scaleKind = cluster.schemas.find("autoscaling/v1", "Scale") as KindSchema;
  const path = replicasPathOf(kind).join(".");

  return retrying(call, async () => {
    const stored = getStored(call);
    const parent = await present(cluster, kind, stored);
    const owners = entriesOf(parent as JsonObject);
    const live = scaleOf(parent, kind);
    setEntries(live, entriesOfScale(owners, path));
    if (valueAt(parent as JsonObject, path) === undefined) live.spec = { replicas: UNSET };

    if (kind.custom && options.isApply) checkCustomApply(call, scaleKind, options, live);
    const scale: KubeObject = await admitWrite(call, scaleKind, options, live);
    const replicas = (scale as Scale).spec?.replicas ?? 0;
    if (replicas === UNSET)
      throw refusal(400, `the ${kind.kind} has no ${path} yet, so the patch must set spec.replicas`);
    const changed = await checkChange(call, withReplicas(parent, kind, replicas), parent);
    setEntries(changed, entriesFromScale(owners, entriesOf(scale as JsonObject), kind.apiVersion, path));
    const updated = await commit(call, stored, changed, options.dryRun);
    return updated && { code: 200, body: scaleOf(updated, kind) };
  });
}

/** A fault of the server's, which code that meets it there should meet here too: only sharing the count works. */
function checkCustomApply(call: Call, scaleKind: KindSchema, options: WriteOptions, live: KubeObject): void {
  if (live.metadata.managedFields && haveSameContent(propose(call, scaleKind, options, live), live)) return;
  throw unclassified("Kubernetes cannot change the Scale of a custom resource by an apply: patch it");
}
