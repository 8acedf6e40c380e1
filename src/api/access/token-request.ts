import type { BoundObjectReference, TokenRequestSpec } from "../../../schemas/types/authentication-v1.ts";
import type { PodSpec } from "../../../schemas/types/core-v1.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Call } from "../cluster.ts";
import { conflict, notFound, refusal } from "../errors.ts";
import { getStored } from "../registry/stored.ts";
import type { Answer } from "../request.ts";
import { admitBody } from "../write/admit.ts";
import { API_AUDIENCE, type Bound, issueToken, type Owners } from "./tokens.ts";

const BINDABLE = new Map([
  ["Node", "nodes"],
  ["Pod", "pods"],
  ["Secret", "secrets"],
]);

/** The `token` subresource of a ServiceAccount. */
export async function requestToken(call: Call): Promise<Answer> {
  const { cluster, request } = call;
  const { namespace, name } = request;
  const account = boundTo(getStored(call));
  const asked = await admitBody(call, cluster.schemas.find("authentication.k8s.io/v1", "TokenRequest") as KindSchema);
  const { uid = account.uid } = asked.metadata;
  if (uid !== account.uid && cluster.server.gates.TokenRequestServiceAccountUIDValidation) {
    throw conflict(call.kind, name, `the request is for the uid "${uid}", but it has "${account.uid}"`);
  }

  const spec = asked.spec as TokenRequestSpec;
  const audiences = spec.audiences?.length ? spec.audiences : [API_AUDIENCE];
  const seconds = Number(spec.expirationSeconds);
  const owners = {
    namespace,
    serviceaccount: account,
    ...(spec.boundObjectRef && ownersFor(call, spec.boundObjectRef)),
  };
  const now = cluster.server.now();
  const status = {
    token: await issueToken(cluster, owners, audiences, seconds),
    expirationTimestamp: timestampOf(new Date(now.getTime() + seconds * 1000)),
  };
  const metadata = { ...asked.metadata, name, namespace, uid, creationTimestamp: timestampOf(now) };
  return { code: 201, body: { ...asked, metadata, spec: { boundObjectRef: null, ...spec, audiences }, status } };
}

function ownersFor({ cluster: { storage }, request }: Call, reference: BoundObjectReference): Partial<Owners> {
  const { apiVersion = "", kind = "", name = "", uid } = reference;
  const resource = apiVersion.includes("/") ? undefined : BINDABLE.get(kind);
  if (!resource) throw refusal(400, "spec.boundObjectRef: a token can be bound to a Pod, a Secret or a Node");
  const object = storage.get(resource, request.namespace, name);
  if (!object) throw notFound({ group: "", resource }, name);

  const pod = kind === "Pod" ? (object.spec as PodSpec) : undefined;
  if (pod && pod.serviceAccountName !== request.name) {
    throw refusal(400, `the Pod "${name}" does not run as "${request.name}"`);
  }
  if (uid && uid !== object.metadata.uid) {
    throw conflict({ group: "", resource }, name, `the token is for the uid "${uid}", but it has another`);
  }
  const node = pod?.nodeName && { name: pod.nodeName, uid: storage.get("nodes", "", pod.nodeName)?.metadata.uid };
  return { [kind.toLowerCase()]: boundTo(object), ...(node && { node }) };
}

function boundTo({ metadata: { name = "", uid } }: KubeObject): Bound {
  return { name, uid };
}
