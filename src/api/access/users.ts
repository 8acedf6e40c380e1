import { dnsLabelFault, dnsSubdomainFault } from "../../kube/names.ts";
import type { UserInfo } from "../../kube/request.ts";

const AUTHENTICATED = "system:authenticated";
const UNAUTHENTICATED = "system:unauthenticated";

/** This group may do anything, whatever the roles say. */
export function isMaster({ groups }: UserInfo): boolean {
  return groups?.includes("system:masters") ?? false;
}

export function accountUsername(namespace: string, name: string): string {
  return `system:serviceaccount:${namespace}:${name}`;
}

/** The ServiceAccount that a username stands for, if it does. */
export function accountNamed(username: string): { namespace: string; name: string } | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(username) ?? [];
  return namespace && name && !dnsLabelFault(namespace) && !dnsSubdomainFault(name) ? { namespace, name } : undefined;
}

/** Adds the groups that the server gives by itself. A ServiceAccount gets its own only if none are named. */
export function withImpliedGroups(user: UserInfo): UserInfo {
  const account = accountNamed(user.username ?? "");
  const own = account ? ["system:serviceaccounts", `system:serviceaccounts:${account.namespace}`] : [];
  const groups = user.groups?.length ? user.groups : own;
  const standing = user.username === "system:anonymous" ? UNAUTHENTICATED : AUTHENTICATED;
  const hasStanding = groups.includes(standing) || groups.includes(UNAUTHENTICATED);
  return { ...user, groups: hasStanding ? groups : [...groups, standing] };
}
