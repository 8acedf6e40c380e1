import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { UserInfo } from "../../kube/request.ts";
import type { Cluster } from "../cluster.ts";
import { refusal } from "../errors.ts";
import { impersonated } from "./impersonate.ts";
import { API_AUDIENCE, type Verdict, verifyToken } from "./tokens.ts";

export const ADMIN: UserInfo = { username: "admin", uid: "1", groups: ["system:masters", "system:authenticated"] };

/** Whom a request acts as. One from the same process has a `caller`, and needs no credentials. */
export function authenticate(cluster: Cluster, headers: Headers, caller: UserInfo | undefined): Awaitable<UserInfo> {
  const credentials = headers.get("authorization");
  if (credentials === null && caller) return impersonated(cluster, caller, headers);
  const token = /^bearer +(\S+)$/i.exec(credentials ?? "")?.[1] ?? "";
  return after(bearerOf(cluster, token), (verdict) => {
    if ("error" in verdict) throw refusal(401, "Unauthorized");
    return impersonated(cluster, verdict.user, headers);
  });
}

/** Whose token this is, if it is good for one of the audiences. */
export function bearerOf(cluster: Cluster, token: string, audiences = [API_AUDIENCE]): Awaitable<Verdict> {
  for (const [known, user] of audiences.includes(API_AUDIENCE) ? cluster.users : []) {
    if (isSameSecret(token, known)) return { user, audiences: [API_AUDIENCE] };
  }
  return verifyToken(cluster, token, audiences);
}

/** Takes as long wherever the two differ. */
function isSameSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let at = 0; at < secret.length; at++) difference |= given.charCodeAt(at) ^ secret.charCodeAt(at);
  return difference === 0;
}
