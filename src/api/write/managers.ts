import { equal, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { Entry, Writer } from "../../patch/fields/entries.ts";
import { resetFieldsOf } from "../../patch/fields/reset-fields.ts";
import type { FieldScope } from "../../patch/fields/scope.ts";
import { recordUpdate } from "../../patch/fields/update.ts";
import { metadataOf } from "../../patch/last-applied.ts";
import { PatchError } from "../../patch/patch-error.ts";
import { decode } from "../../schema/decode/decode.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call, Cluster } from "../cluster.ts";
import { convertedNow } from "../registry/conversions.ts";
import { storageKeyOf } from "../registry/traits.ts";
import { versionOf } from "../registry/versions.ts";
import { withStandIns } from "./autoscaler.ts";

/** As much of a call as tells where a write goes. */
interface Destination {
  readonly cluster: Cluster;
  readonly request: Pick<Call["request"], "subresource">;
}

export function fieldScopeOf({ cluster, request: { subresource } }: Destination, kind: KindSchema): FieldScope {
  return {
    apiVersion: kind.apiVersion,
    schema: kind.root,
    subresource,
    resetFields: resetFieldsOf(kind, subresource, cluster.server.gates),
    convert(object, apiVersion) {
      const other = versionOf(cluster, kind, apiVersion);
      // The server forgets those who wrote an Event through its other group.
      if (other?.group !== kind.group) return undefined;
      const [unknown] = kind.storedAs || other.storedAs ? decode(other, object).unknownFields : [];
      if (unknown) throw new PatchError(500, `${unknown.path}: a manager uses ${apiVersion}, which lacks this field`);
      const changed = convertedNow(cluster, object as KubeObject, apiVersion) as JsonObject;
      // A built-in object converts as a Go struct, and so regains the fields that are never left out.
      const isStruct = !kind.custom && object.apiVersion !== apiVersion;
      return { schema: other.root, object: isStruct ? (decode(other, changed).object as JsonObject) : changed };
    },
  };
}

export function writerOf({ cluster }: Destination, { manager }: { readonly manager: string }): Writer {
  return { manager, time: timestampOf(cluster.server.now()) };
}

/** Gives a manager the fields that its write changes. `sent` is `object` as it was before decoding. */
export function recordOwnership(
  to: Destination,
  kind: KindSchema,
  manager: string,
  { live, object, sent }: { live: KubeObject | undefined; object: KubeObject; sent?: JsonObject },
): void {
  // An empty list clears the entries, but decoding has dropped it.
  if (sent && equal(metadataOf(sent).managedFields, [])) object.metadata.managedFields = [];
  const scope = fieldScopeOf(to, kind);
  setEntries(
    object,
    recordUpdate(scope, live as JsonObject | undefined, withStandIns(object) as JsonObject, writerOf(to, { manager })),
  );
}

export function setEntries({ metadata }: KubeObject, entries: readonly Entry[] | undefined): void {
  if (entries?.length) metadata.managedFields = entries as typeof metadata.managedFields;
  else if (metadata.managedFields) delete metadata.managedFields;
}

/** Stores a write of the server's own at once, without admission. The object is of the version that is stored. */
export function putAsServer(cluster: Cluster, given: KubeObject, subresource = ""): KubeObject {
  const object = { ...given, metadata: { ...given.metadata } };
  const kind = cluster.schemas.find(object.apiVersion, object.kind) as KindSchema;
  const resource = storageKeyOf(kind);
  const live = cluster.storage.get(resource, object.metadata.namespace ?? "", object.metadata.name ?? "");
  recordOwnership({ cluster, request: { subresource } }, kind, "kube-apiserver", { live, object });
  return cluster.storage.put(resource, object);
}
