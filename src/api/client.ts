import type { Json } from "../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../kube/objects.ts";
import type { UserInfo } from "../kube/request.ts";
import type { KindSchema } from "../schema/schemas.ts";
import type { Cluster } from "./cluster.ts";
import { perform, resolve } from "./dispatch.ts";
import { noSuchPath } from "./errors.ts";
import { type ApiRequest, PATCH_TYPES } from "./request.ts";

/** Names an object. The object itself will do. */
export type Reference = Pick<KubeObject, "apiVersion" | "kind" | "metadata">;

export interface Sending {
  readonly user: UserInfo;
  /** The field manager. */
  readonly manager: string;
  readonly verb: "create" | "update" | "patch" | "delete";
  readonly subresource?: string;
  /** An object, a patch or DeleteOptions. */
  readonly body?: object;
  /** `merge` unless given. */
  readonly patch?: keyof typeof PATCH_TYPES;
  readonly query?: Record<string, string>;
}

/** A controller's write. It needs no role, but is admitted as any other, and rejects as any other. */
export async function send(cluster: Cluster, to: Reference, sending: Sending): Promise<KubeObject> {
  const { user, verb, subresource = "", patch = "merge" } = sending;
  await cluster.catchUp();
  const kind = cluster.schemas.find(to.apiVersion, to.kind) ?? anyVersionOf(cluster, to);
  if (!kind) throw noSuchPath();
  const { group, version, resource } = kind;
  const name = verb === "create" && !subresource ? "" : (to.metadata.name ?? "");
  const namespace = kind.namespaced ? (to.metadata.namespace ?? "") : resource === "namespaces" ? name : "";
  const request: ApiRequest = {
    ...{ user, verb, group, version, resource, subresource, namespace, name, path: "" },
    query: new URLSearchParams(sending.query),
    body: {
      mediaType: verb === "patch" ? PATCH_TYPES[patch] : "application/json",
      value: sending.body as Json | undefined,
    },
    userAgent: sending.manager,
    warnings: new Set(),
  };
  if (patch === "apply") request.query.set("fieldManager", sending.manager);
  return (await perform({ cluster, request, kind: resolve(cluster, request) })).body as KubeObject;
}

/** A CRD may no longer serve the version in which an object was stored. */
function anyVersionOf({ schemas }: Cluster, object: Reference): KindSchema | undefined {
  const { group, kind } = parseKindName(kindNameOf(object));
  return schemas.all().find((each) => each.group === group && each.kind === kind);
}
