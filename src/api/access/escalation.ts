// Nobody may grant a permission that they lack, unless they hold the verb `escalate` or `bind`.
import { equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Call } from "../cluster.ts";
import { forbidden, notFound, unclassified } from "../errors.ts";
import { isAllowed } from "./authorize.ts";
import { type Binding, grantsOf, RBAC, type Role, rulesOf } from "./rbac.ts";
import { type Rule, uncovered } from "./rules.ts";
import { isMaster } from "./users.ts";

const MOST_SHOWN = 10;

/** An aggregated role can gather any rule. */
const EVERYTHING: readonly Rule[] = [
  { verbs: ["*"], apiGroups: ["*"], resources: ["*"] },
  { verbs: ["*"], nonResourceURLs: ["*"] },
];

/** Throws if a write of a role or a binding would give away more than its user holds. */
export function checkEscalation(call: Call, object: KubeObject, old: KubeObject | undefined): void {
  const { cluster, kind, request } = call;
  if (kind.group !== RBAC || isMaster(request.user) || changesOnlyOwnership(object, old)) return;
  const granted = kind.kind.endsWith("Binding")
    ? grantedByBinding(call, object as Binding)
    : grantedByRole(call, object, old);
  const held = grantsOf(cluster.storage, request.user, request.namespace).flatMap(({ rules }) => rules ?? []);

  const lacking: string[] = [];
  for (const permission of uncovered(held, granted)) {
    if (lacking.push(describe(permission)) === MOST_SHOWN) break;
  }
  if (lacking.length === 0) return;
  const list = `${lacking.join(", ")}${lacking.length === MOST_SHOWN ? ", and maybe more" : ""}`;
  const problem = `user "${request.user.username}" is attempting to grant RBAC permissions not currently held: ${list}`;
  throw forbidden(kind, object.metadata.name ?? "", problem);
}

/** The garbage collector must be able to make such a change to any object. */
export function changesOnlyOwnership(object: KubeObject, old: KubeObject | undefined): boolean {
  if (!old) return false;
  const ignored = { ownerReferences: [], finalizers: [], managedFields: [] };
  const without = (each: KubeObject): object => ({ ...each, metadata: { ...each.metadata, ...ignored } });
  return equal(without(object), without(old));
}

function grantedByRole({ cluster, request }: Call, role: Role, old: Role | undefined): readonly Rule[] {
  if (isAllowed(cluster, request.user, { ...request, verb: "escalate" })) return [];
  const isAggregated = [role, old].some((each) => each?.aggregationRule?.clusterRoleSelectors?.length);
  return isAggregated ? EVERYTHING : (role.rules ?? []);
}

function grantedByBinding({ cluster, kind, request }: Call, { roleRef }: Binding): readonly Rule[] {
  const { user, namespace } = request;
  // This comes before validation, so the server has no better code for it.
  if (roleRef.kind !== "Role" && roleRef.kind !== "ClusterRole") {
    throw unclassified("roleRef.kind: expected Role or ClusterRole");
  }
  const resource = `${roleRef.kind.toLowerCase()}s`;
  if (isAllowed(cluster, user, { verb: "bind", group: RBAC, resource, namespace, name: roleRef.name })) return [];
  const rules = rulesOf(cluster.storage, roleRef, namespace);
  // The server names the role, but the binding's resource.
  if (!rules) throw notFound(kind, roleRef.name);
  return rules;
}

function describe({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }: Rule): string {
  if (nonResourceURLs) return `${verbs} ${nonResourceURLs}`;
  return `${verbs} ${resources}${apiGroups?.[0] ? `.${apiGroups}` : ""}${resourceNames?.length ? ` "${resourceNames}"` : ""}`;
}
