import * as v from "valibot";
import { copy, equal } from "../../kube/json.ts";
import type { UserInfo } from "../../kube/request.ts";
import { checkShape } from "../../options/check.ts";
import { fields, listOf, mapOf, text, where } from "../../options/shapes.ts";
import type { Cluster } from "../cluster.ts";
import { accountNamed, accountUsername, withImpliedGroups } from "./users.ts";

/** A user by name, or a ServiceAccount as `namespace/name`. */
export type Identity = { readonly serviceAccount: string } | (UserInfo & { readonly username: string });

/** Makes a user known to the cluster, under a token that never expires. */
export function enrol({ users }: Cluster, identity: Identity): { user: UserInfo; token: string } {
  const user = withImpliedGroups(userOf(identity));
  const [token] = [...users].find(([, known]) => equal(known, user)) ?? [crypto.randomUUID()];
  users.set(token, user);
  return { user, token };
}

function userOf(identity: Identity): UserInfo {
  if ("serviceAccount" in Object(identity)) {
    const isAccount = (path: string): boolean => accountNamed(usernameAt(path)) !== undefined;
    checkShape(fields({ serviceAccount: where(text(), isAccount, "expected namespace/name") }), identity, "as");
    return { username: usernameAt((identity as { serviceAccount: string }).serviceAccount) };
  }
  const shape = fields({
    username: text(),
    uid: v.optional(text()),
    groups: v.optional(listOf(text())),
    extra: v.optional(mapOf(listOf(text()))),
  });
  checkShape(shape, identity, "as");
  return copy(identity as UserInfo);
}

function usernameAt(path: string): string {
  const [namespace = "", ...name] = path.split("/");
  return accountUsername(namespace, name.join("/"));
}
