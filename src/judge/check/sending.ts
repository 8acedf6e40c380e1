import { isObject, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import { clientSideApply } from "../../patch/client-side-apply.ts";
import { serverSideApply } from "../../patch/fields/apply.ts";
import { resetFieldsOf } from "../../patch/fields/reset-fields.ts";
import { annotationsOf, LAST_APPLIED, withAnnotations } from "../../patch/last-applied.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import { viaOfSync } from "../repository/argo.ts";
import type { Unit, Via } from "../repository/unit.ts";

/** An object as a cluster holds it. */
export interface Live {
  readonly object: KubeObject;
  /** The manifest that it came from. A cluster's own copy has that in an annotation, if at all. */
  readonly manifest?: KubeObject;
}

/** What the API server is left to decode when a manifest is sent. Throws a PatchError if it cannot be merged. */
export function sentAs(via: Via, manifest: KubeObject, live: Live | undefined, pipeline: Pipeline): KubeObject {
  const { apiVersion, kind, metadata } = manifest;
  const isReadable = isObject(metadata) && isObject(metadata.annotations ?? {});
  // An edited export is whole, as `kubectl replace` takes it; and the fields of two versions do not merge.
  const isWhole = live && isReadable && (metadata.uid || live.object.apiVersion !== apiVersion);
  if (via === "create" || !isReadable || isWhole) return manifest;

  const { environment, server } = pipeline;
  const schema = environment.schemas.find(apiVersion, kind);
  const [wanted, current] = [manifest as JsonObject, live?.object as JsonObject | undefined];
  if (via === "server-side") {
    if (!schema) return manifest;
    const scope = { apiVersion, schema: schema.root, resetFields: resetFieldsOf(schema, "", server.gates) };
    // Who else manages a field cannot be known, and Flux and Argo CD take it from them.
    const applier = { manager: "kubectl", time: timestampOf(server.now()), force: true };
    return serverSideApply(scope, current, wanted, applier) as KubeObject;
  }
  const applied = clientSideApply(schema, current, wanted, live?.manifest as JsonObject | undefined);
  return (via === "helm" ? withoutRecord(applied) : applied) as KubeObject;
}

export function withoutRecord(object: JsonObject): JsonObject {
  const { [LAST_APPLIED]: _, ...others } = annotationsOf(object);
  return withAnnotations(object, Object.keys(others).length > 0 ? others : undefined);
}

/** The way that an object goes, unless the user has chosen one for all. */
export function viaOf(manifest: KubeObject, unit: Unit, chosen: Via | undefined): Via {
  // kubectl cannot apply what has no name.
  if (!manifest.metadata?.name) return "create";
  return chosen ?? viaOfSync(syncOptionsOf(manifest)) ?? unit.via ?? "apply";
}

/** A hook of Helm's or Argo CD's is deleted and created again, never updated. */
export function isHook(manifest: KubeObject): boolean {
  const annotations = annotationsOf(manifest as JsonObject);
  return Boolean(annotations["helm.sh/hook"] ?? annotations["argocd.argoproj.io/hook"]);
}

/** Whether it is deleted and created again when an update is refused. */
export function isForced(manifest: KubeObject, unit: Unit): boolean {
  const force = annotationsOf(manifest as JsonObject)["kustomize.toolkit.fluxcd.io/force"];
  return unit.recreates || String(force).toLowerCase() === "enabled" || syncOptionsOf(manifest).includes("Force=true");
}

function syncOptionsOf(manifest: KubeObject): string[] {
  const options = annotationsOf(manifest as JsonObject)["argocd.argoproj.io/sync-options"];
  return typeof options === "string" ? options.split(",").map((option) => option.trim()) : [];
}
