import type { Awaitable } from "../../kube/awaitable.ts";
import type { UserInfo } from "../../kube/request.ts";
import type { Cluster } from "../cluster.ts";
import { refusal } from "../errors.ts";

export const ADMIN: UserInfo = { username: "admin", uid: "1", groups: ["system:masters", "system:authenticated"] };

/** Who makes a request. One from the same process needs no credentials. */
export function authenticate(cluster: Cluster, headers: Headers, isInProcess: boolean): Awaitable<UserInfo> {
  const credentials = headers.get("authorization");
  if (credentials === null && isInProcess) return ADMIN;
  const token = /^bearer +(\S+)$/i.exec(credentials ?? "")?.[1];
  if (token && isSameSecret(token, cluster.token)) return ADMIN;
  throw refusal(401, "Unauthorized");
}

/** Takes as long wherever the two differ. */
function isSameSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let at = 0; at < secret.length; at++) difference |= given.charCodeAt(at) ^ secret.charCodeAt(at);
  return difference === 0;
}
