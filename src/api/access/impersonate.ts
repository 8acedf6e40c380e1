import { tryDecodeURIComponent } from "hono/utils/url";
import type { UserInfo } from "../../kube/request.ts";
import type { Cluster } from "../cluster.ts";
import { refusal } from "../errors.ts";
import type { Target } from "../request.ts";
import { authorize } from "./authorize.ts";
import { accountNamed, withImpliedGroups } from "./users.ts";

const EXTRA_PREFIX = "impersonate-extra-";
const AUTHENTICATION = "authentication.k8s.io";

/** The user that the `Impersonate-` headers ask for, if the caller may take on each part of it. Else the caller. */
export function impersonated(cluster: Cluster, caller: UserInfo, headers: Headers): UserInfo {
  const username = headers.get("impersonate-user");
  const uid = headers.get("impersonate-uid");
  const groups = valuesIn(headers.get("impersonate-group"));
  const extras = extrasIn(headers);
  if (!username) {
    if (!uid && groups.length + extras.length === 0) return caller;
    throw refusal(500, "impersonating a group, a uid or an extra needs the header Impersonate-User too");
  }

  const check = (part: Partial<Target> & Pick<Target, "resource" | "name">): void =>
    authorize(cluster, {
      user: caller,
      verb: "impersonate",
      group: "",
      subresource: "",
      namespace: "",
      path: "",
      ...part,
    });
  const account = accountNamed(username);
  check(account ? { resource: "serviceaccounts", ...account } : { resource: "users", name: username });
  for (const name of groups) check({ resource: "groups", name });
  for (const [subresource, values] of extras) {
    for (const name of values) check({ group: AUTHENTICATION, resource: "userextras", subresource, name });
  }
  if (uid) check({ group: AUTHENTICATION, resource: "uids", name: uid });

  const extra = extras.length > 0 && Object.fromEntries(extras);
  return withImpliedGroups({ username, ...(uid && { uid }), groups, ...(extra && { extra }) });
}

function extrasIn(headers: Headers): [key: string, values: string[]][] {
  return [...headers]
    .filter(([name]) => name.startsWith(EXTRA_PREFIX))
    .map(([name, value]) => [tryDecodeURIComponent(name.slice(EXTRA_PREFIX.length)), valuesIn(value)]);
}

/** `Headers` joins a header that is given several times. */
function valuesIn(header: string | null): string[] {
  return header?.split(", ") ?? [];
}
