// A ServiceAccount's token is a JWT with the API server's claims. Only this server can verify it, as its key is secret.
import { lazy } from "../../kube/awaitable.ts";
import type { UserInfo } from "../../kube/request.ts";
import type { Cluster } from "../cluster.ts";
import { accountUsername, withImpliedGroups } from "./users.ts";

/** Also the issuer. */
export const API_AUDIENCE = "https://kubernetes.default.svc";

/** How long a token outlives its expiry, or the start of its object's deletion. */
const LEEWAY_SECONDS = 60;

export interface Bound {
  readonly name: string;
  readonly uid?: string;
}

/** The objects that a token depends on. Beside a Pod, the Node is only for information. */
export interface Owners {
  readonly namespace: string;
  readonly serviceaccount: Bound;
  readonly pod?: Bound;
  readonly secret?: Bound;
  readonly node?: Bound;
}

type Claims = { aud: string[]; exp: number; nbf: number; jti: string; sub: string; "kubernetes.io": Owners };

export type Verdict = { readonly user: UserInfo; readonly audiences: string[] } | { readonly error: string };

const loadJwt = lazy(async () => (await import("hono/utils/jwt")).Jwt);

export async function issueToken(cluster: Cluster, owners: Owners, aud: string[], seconds: number): Promise<string> {
  const now = secondsNow(cluster);
  const claims: Claims = {
    aud,
    exp: now + seconds,
    nbf: now,
    jti: crypto.randomUUID(),
    sub: accountUsername(owners.namespace, owners.serviceaccount.name),
    "kubernetes.io": owners,
  };
  return (await loadJwt()).sign({ ...claims, iss: API_AUDIENCE, iat: now }, cluster.signingKey, "HS256");
}

export async function verifyToken(cluster: Cluster, token: string, wanted: readonly string[]): Promise<Verdict> {
  // The times are checked below, on the cluster's own clock.
  const options = { alg: "HS256", exp: false, nbf: false, iat: false } as const;
  const claims = (await (await loadJwt()).verify(token, cluster.signingKey, options).catch(() => undefined)) as
    | Claims
    | undefined;
  if (!claims) return { error: "invalid bearer token" };

  const now = secondsNow(cluster);
  if (now > claims.exp + LEEWAY_SECONDS) return { error: "the token has expired" };
  if (now < claims.nbf - LEEWAY_SECONDS) return { error: "the token is not valid yet" };
  const audiences = claims.aud.filter((audience) => wanted.includes(audience));
  if (audiences.length === 0) return { error: `the token is for ${claims.aud.join(", ")}, not ${wanted.join(", ")}` };
  const error = lostOwner(cluster, claims["kubernetes.io"]);
  return error ? { error } : { user: userOf(claims), audiences };
}

function lostOwner(cluster: Cluster, { namespace, serviceaccount, pod, secret, node }: Owners): string | undefined {
  const owners = { serviceaccounts: serviceaccount, pods: pod, secrets: secret, nodes: pod ? undefined : node };
  for (const [resource, bound] of Object.entries(owners)) {
    if (!bound) continue;
    const { uid, deletionTimestamp } = cluster.storage.get(resource, namespace, bound.name)?.metadata ?? {};
    const isDeleted = deletionTimestamp && Date.parse(deletionTimestamp) / 1000 + LEEWAY_SECONDS < secondsNow(cluster);
    if (uid !== bound.uid || isDeleted) return `the token is bound to ${resource} "${bound.name}", which was deleted`;
  }
  return undefined;
}

function userOf({ sub, jti, "kubernetes.io": { serviceaccount, pod, node } }: Claims): UserInfo {
  const facts = {
    "credential-id": `JTI=${jti}`,
    "node-name": node?.name,
    "node-uid": node?.uid,
    "pod-name": pod?.name,
    "pod-uid": pod?.uid,
  };
  const extra = Object.entries(facts).flatMap(([key, value]) =>
    value ? [[`authentication.kubernetes.io/${key}`, [value]]] : [],
  );
  return withImpliedGroups({ username: sub, uid: serviceaccount.uid, extra: Object.fromEntries(extra) });
}

function secondsNow({ server }: Cluster): number {
  return Math.floor(server.now().getTime() / 1000);
}
