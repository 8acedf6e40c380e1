// The API server compares a write with the bytes in etcd, but gives defaults to what it reads from there. Where the two
// differ, a write that seems to change nothing still takes a new resource version. That difference is the residue.
import type { JobSpec } from "../../../schemas/types/batch-v1.ts";
import type { ServiceSpec } from "../../../schemas/types/core-v1.ts";
import { getKey, isObject, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { metadataOf } from "../../patch/last-applied.ts";
import type { Call } from "../cluster.ts";
import { storageKeyOf } from "../registry/traits.ts";

/** What etcd would hold in place of some parts of an object. A null is a part that it lacks. */
export type Residue = JsonObject;

const residues = new WeakMap<KubeObject, Residue>();

export function residueOf(object: KubeObject | undefined): Residue | undefined {
  return object && residues.get(object);
}

export function setResidue(object: KubeObject, residue: Residue | undefined): void {
  if (residue) residues.set(object, residue);
}

/** The residue of an admitted object once it is in the version that is stored. A conversion tidies its metadata. */
export function residueIn(apiVersion: string, object: KubeObject): Residue | undefined {
  const residue = residueOf(object);
  if (!residue || apiVersion === object.apiVersion) return residue;
  return "status" in residue ? { status: null } : undefined;
}

interface Mutated {
  /** Before decoding. */
  readonly sent: JsonObject;
  /** Mutated, but yet to be prepared. */
  readonly object: KubeObject;
  readonly live: KubeObject | undefined;
  readonly isApply: boolean;
}

export function residueAfter(call: Call, write: Mutated): Residue | undefined {
  const { kind, request } = call;
  const { object, live } = write;
  const resource = storageKeyOf(kind);
  if (request.subresource) return resource === "services" ? residueOf(live) : undefined;
  if (kind.custom) return ofCustomResource(call, write);
  if (resource === "services") return ofService(object.spec as ServiceSpec);
  if (live) return undefined;
  // Preparation comes after the defaults: it clears a claim's phase, and makes the labels that a Job will inherit.
  if (resource === "persistentvolumeclaims") return { status: { phase: null } };
  const isBareJob = resource === "jobs.batch" && !object.metadata.labels;
  return isBareJob && !(object.spec as JobSpec).manualSelector ? { metadata: { labels: null } } : undefined;
}

/** What a patch starts from, and what a manager's change is measured against. Only a Service differs from a read. */
export function asPatched(live: KubeObject | undefined): KubeObject | undefined {
  const spec = residueOf(live)?.spec;
  return live && isObject(spec) ? { ...live, spec: { ...(live.spec as object), ...spec } } : live;
}

function ofService({ type, internalTrafficPolicy }: ServiceSpec): Residue | undefined {
  return type === "ExternalName" && internalTrafficPolicy ? { spec: { internalTrafficPolicy } } : undefined;
}

function ofCustomResource({ kind }: Call, { sent, object, live, isApply }: Mutated): Residue | undefined {
  const residue: Residue = {};
  // What an apply makes is not decoded, so its metadata keeps the empty lists and maps.
  const empties = Object.entries(isApply ? metadataOf(sent) : {}).filter(
    ([name, value]) => typeof value === "object" && getKey(object.metadata as JsonObject, name) === undefined,
  );
  if (empties.length > 0) residue.metadata = Object.fromEntries(empties);
  const dropsStatus = !live && kind.subResources.includes("status");
  if (dropsStatus && kind.root.properties?.get("status")?.default !== undefined) residue.status = null;
  return Object.keys(residue).length > 0 ? residue : undefined;
}
