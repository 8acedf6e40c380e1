import type { SubjectAccessReviewSpec, SubjectAccessReviewStatus } from "../../../schemas/types/authorization-v1.ts";
import type { RoleRef, Subject } from "../../../schemas/types/rbac-v1.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { UserInfo } from "../../kube/request.ts";
import type { Storage } from "../storage/storage.ts";
import { covers, type Rule } from "./rules.ts";
import { accountUsername, isMaster } from "./users.ts";

export const RBAC = "rbac.authorization.k8s.io";

export type Role = KubeObject & { rules?: Rule[]; aggregationRule?: { clusterRoleSelectors?: unknown[] } };
export type Binding = KubeObject & { roleRef: RoleRef; subjects?: Subject[] };

/** A binding that names a user. It has no rules if its role does not exist. */
export interface Grant {
  readonly binding: Binding;
  readonly subject: Subject;
  readonly rules: readonly Rule[] | undefined;
}

/** What is asked, without who asks. */
export type Question = Pick<SubjectAccessReviewSpec, "resourceAttributes" | "nonResourceAttributes">;

/** What a user holds in a namespace, or with "" throughout the cluster. */
export function grantsOf(storage: Storage, user: UserInfo, namespace: string): Grant[] {
  const local = namespace ? storage.list(`rolebindings.${RBAC}`, namespace) : [];
  const grants: Grant[] = [];
  for (const binding of [...storage.list(`clusterrolebindings.${RBAC}`), ...local] as Binding[]) {
    const subject = binding.subjects?.find((each) => names(each, user, binding));
    if (subject) grants.push({ binding, subject, rules: rulesOf(storage, binding.roleRef, namespace) });
  }
  return grants;
}

export function rulesOf(storage: Storage, { kind, name }: RoleRef, namespace: string): readonly Rule[] | undefined {
  const role =
    kind === "Role" ? storage.get(`roles.${RBAC}`, namespace, name) : storage.get(`clusterroles.${RBAC}`, "", name);
  return role && ((role as Role).rules ?? []);
}

export function decide(storage: Storage, user: UserInfo, question: Question): SubjectAccessReviewStatus {
  if (isMaster(user)) return { allowed: true };
  const wanted = asRule(question);
  const grants = grantsOf(storage, user, question.resourceAttributes?.namespace ?? "");
  const grant = grants.find(({ rules }) => rules?.some((rule) => covers(rule, wanted)));
  if (grant) return { allowed: true, reason: `RBAC: allowed by ${describe(grant)}` };
  const missing = missingRoles(grants);
  return { allowed: false, ...(missing && { reason: `RBAC: ${missing}` }) };
}

export function answerReview(storage: Storage, review: SubjectAccessReviewSpec): SubjectAccessReviewStatus {
  return decide(storage, { username: review.user, groups: review.groups }, review);
}

/** Names the roles that are bound but do not exist, which is the usual cause of a surprising refusal. */
export function missingRoles(grants: readonly Grant[]): string {
  const missing = grants.filter(({ rules }) => !rules).map(({ binding }) => binding.roleRef);
  return missing.map(({ kind, name }) => `${kind.toLowerCase()}.${RBAC} "${name}" not found`).join(", ");
}

function names({ kind, name, namespace }: Subject, user: UserInfo, binding: Binding): boolean {
  if (kind === "Group") return user.groups?.includes(name) ?? false;
  if (kind === "User") return user.username === name;
  return user.username === accountUsername(namespace || (binding.metadata.namespace ?? ""), name);
}

function asRule({ resourceAttributes, nonResourceAttributes }: Question): Rule {
  const verbs = [(resourceAttributes ?? nonResourceAttributes)?.verb ?? ""];
  if (!resourceAttributes) return { verbs, nonResourceURLs: [nonResourceAttributes?.path ?? ""] };
  const { group = "", resource = "", subresource, name = "" } = resourceAttributes;
  const resources = [subresource ? `${resource}/${subresource}` : resource];
  return { verbs, apiGroups: [group], resources, resourceNames: [name] };
}

function describe({ binding: { kind, metadata, roleRef }, subject }: Grant): string {
  const quoted = (name = "", namespace = ""): string => JSON.stringify(namespace ? `${name}/${namespace}` : name);
  const home = subject.kind === "ServiceAccount" ? subject.namespace || metadata.namespace : "";
  const binding = `${kind} ${quoted(metadata.name, metadata.namespace)}`;
  return `${binding} of ${roleRef.kind} ${quoted(roleRef.name)} to ${subject.kind} ${quoted(subject.name, home)}`;
}
