import { FieldErrors } from "../../kube/field-errors.ts";
import type { JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { areValidEntries, entriesOf } from "../../patch/fields/entries.ts";
import { withEntries } from "../../patch/fields/ownership.ts";
import { keepTimesIfUnchanged } from "../../patch/fields/timestamps.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { checkEscalation } from "../access/escalation.ts";
import { checkSigner } from "../access/signers.ts";
import type { Call } from "../cluster.ts";
import { invalid, outdated, refusal, unclassified } from "../errors.ts";
import { withConversions } from "../registry/conversions.ts";
import { checkPreconditions } from "../registry/stored.ts";
import { hasTrait } from "../registry/traits.ts";
import { definitionOf } from "../registry/versions.ts";
import { allocate } from "../services/allocate.ts";
import { withSentReadings } from "./autoscaler.ts";
import { begin, beginWrite, conclude } from "./begin.ts";
import { recordOwnership, setEntries } from "./managers.ts";
import { type WriteOptions, writeOptionsOf } from "./options.ts";
import { propose, restoreNulls } from "./proposal.ts";
import { asPatched, residueAfter, setResidue } from "./residue.ts";

/** Takes a create, or a change to `live`, through the pipeline. `kind` is that of the body, such as a Scale. */
export async function admitWrite(
  call: Call,
  kind: KindSchema,
  options: WriteOptions,
  live?: KubeObject,
): Promise<KubeObject> {
  const base = asPatched(live);
  const sent = await withConversions(call, () => propose(call, kind, options, base));
  // Entries are half of an object, and those that the server wrote need no decoding.
  const areEntriesOwn = options.isApply || entriesOf(sent) === entriesOf(live as JsonObject | undefined);
  const write = await beginWrite(call, options, areEntriesOwn ? withEntries(sent, undefined) : sent, live);
  const object = (): KubeObject => write.object as KubeObject;
  if (areEntriesOwn) setEntries(object(), entriesOf(sent));
  checkTarget(call, sent, object(), live);
  if (!options.isApply) {
    const change = { live: base, object: object(), sent };
    await withConversions(call, () => recordOwnership(call, kind, options.manager, change));
  } else if (kind.custom) restoreNulls(sent, object() as JsonObject);
  const owners = entriesOf(object() as JsonObject);

  if (!(await write.mutate())) return conclude(call, write.result());
  const mutated = entriesOf(object() as JsonObject);
  const entries = mutated === owners || areValidEntries(mutated) ? mutated : owners;
  checkEscalation(call, object(), live);
  if (live) checkVersion(call, kind, object(), live);

  const residue = residueAfter(call, { sent, object: object(), live, isApply: options.isApply });
  if (write.prepare()) {
    // The rules of a subresource may have put the old metadata back.
    setEntries(object(), entries);
    if (kind.apiVersion === "v1" && kind.kind === "Service" && !call.request.subresource)
      allocate(call.cluster, object(), { sent, old: live, isDry: options.dryRun });
    // Empty lists in the metadata make an apply count as a change.
    if (live && !residue?.metadata)
      setEntries(object(), keepTimesIfUnchanged(live as JsonObject, object() as JsonObject));
    if (write.check()) {
      checkSigner(call, object(), live);
      await write.validate();
    }
  }
  // The result has the form that storage gives it, but an object that loses its last finalizer is answered as it is.
  const admitted = call.request.subresource === "status" ? withSentReadings(object(), sent) : object();
  conclude(call, write.result());
  setResidue(admitted, residue);
  return admitted;
}

/** Refuses a body that cannot be read, or that is for another object. */
export async function checkBody(call: Call, options: WriteOptions): Promise<void> {
  const write = await beginWrite(call, options, propose(call, call.kind, options, undefined), undefined);
  checkName(call, write.object as KubeObject);
}

/** Admits a body that is acted on but never stored, such as an Eviction. It keeps the uid that it was sent with. */
export async function admitBody(call: Call, kind: KindSchema): Promise<KubeObject> {
  const options = writeOptionsOf(call.request);
  const sent = propose(call, kind, options, undefined);
  const write = await beginWrite(call, options, sent, undefined);
  // The server keeps no managers for a body that acts on a Pod.
  if (kind.kind !== "Binding" && kind.kind !== "Eviction") {
    recordOwnership(call, kind, options.manager, { live: undefined, object: write.object as KubeObject, sent });
  }
  if ((await write.mutate()) && write.check()) await write.validate();
  const object = conclude(call, write.result());
  const { uid } = (sent as Partial<KubeObject>).metadata ?? {};
  return uid ? { ...object, metadata: { ...object.metadata, uid } } : object;
}

export async function admitDeletion(
  call: Call,
  live: KubeObject,
  options: { readonly dryRun?: readonly string[] },
): Promise<void> {
  const write = await begin(call, {
    operation: "DELETE",
    oldObject: live,
    dryRun: Boolean(options.dryRun?.length),
    options: { ...options, apiVersion: "meta.k8s.io/v1", kind: "DeleteOptions" },
  });
  if ((await write.mutate()) && write.check()) await write.validate();
  conclude(call, write.result());
}

/** `options` is such as a PodExecOptions. */
export async function admitConnection(call: Call, options: object): Promise<void> {
  const write = await begin(call, { operation: "CONNECT", object: options });
  if (await write.mutate()) await write.validate();
  conclude(call, write.result());
}

/** Prepares and checks a change that the server makes for a request, such as new replicas. No plugin sees it. */
export async function checkChange(call: Call, object: KubeObject, live: KubeObject): Promise<KubeObject> {
  const write = await begin(call, {
    operation: "UPDATE",
    object,
    oldObject: live,
    subResource: "",
    fieldValidation: "Ignore",
  });
  if (write.prepare()) write.check();
  return conclude(call, write.result());
}

function checkTarget(call: Call, sent: JsonObject, object: KubeObject, live: KubeObject | undefined): void {
  const { verb } = call.request;
  checkName(call, object);
  // Decoding drops the uid of a new object. In a patch to one that exists, another uid is an invalid change instead.
  const uid = (sent as Partial<KubeObject>).metadata?.uid;
  if (uid && (verb === "update" || (verb === "patch" && !live))) checkPreconditions(call, live, { uid });
  if (!live && definitionOf(call.cluster, call.kind)?.metadata.deletionTimestamp) {
    throw refusal(403, `the CRD of ${call.kind.resource} is being deleted, and takes no new objects`);
  }
}

function checkName({ request: { name } }: Call, object: KubeObject): void {
  if (name && object.metadata.name !== name) {
    throw refusal(400, `the object is named "${object.metadata.name ?? ""}", but the request is for "${name}"`);
  }
}

function checkVersion({ request, kind: parent }: Call, kind: KindSchema, object: KubeObject, live: KubeObject): void {
  const version = object.metadata.resourceVersion ?? "0";
  if (version === live.metadata.resourceVersion) return;
  if (!/^\d+$/.test(version)) throw unclassified("metadata.resourceVersion: expected a number");
  if (version !== "0") throw outdated(parent, request.name);
  object.metadata.resourceVersion = live.metadata.resourceVersion;
  if (!hasTrait(kind, "needsVersion")) return;
  const errors = new FieldErrors();
  errors.invalid("metadata.resourceVersion", 0, "an update of this kind must name the version that it replaces");
  throw invalid({ group: kind.group, kind: kind.resource }, request.name, errors.causes);
}
