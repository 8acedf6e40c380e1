import { equal } from "../../kube/json.ts";
import type { Kinds } from "../../kube/objects.ts";
import { compileSelector } from "../../kube/selector.ts";
import { accountUsername } from "../access/users.ts";
import type { Cluster } from "../cluster.ts";
import { Account } from "./account.ts";
import { type Controller, keyIn } from "./controller.ts";

type ClusterRole = Kinds["rbac.authorization.k8s.io/v1/ClusterRole"];

const ROLES = "clusterroles.rbac.authorization.k8s.io";
const NAME = "clusterrole-aggregation-controller";

/** Gives a ClusterRole with an `aggregationRule` the rules of the roles that it selects. */
export function roleAggregation(cluster: Cluster): Controller<ClusterRole> {
  // It hands out rights, so it must hold them all.
  const account = new Account(cluster, { username: accountUsername("kube-system", NAME), groups: ["system:masters"] });
  const aggregating = new Set<string>();
  return {
    affectedBy({ resource, object, previous }) {
      if (resource !== ROLES) return [];
      if (previous) aggregating.delete(keyIn(ROLES, previous).name);
      if (object?.aggregationRule) aggregating.add(keyIn(ROLES, object).name);
      return [...aggregating].map((name) => ({ resource, namespace: "", name }));
    },
    async reconcile(role) {
      if (!role.aggregationRule) return;
      const others = (cluster.storage.list(ROLES) as readonly ClusterRole[]).filter((other) => other !== role);
      const rules = (role.aggregationRule.clusterRoleSelectors ?? [])
        .map(compileSelector)
        .flatMap((selects) => others.filter(({ metadata }) => selects(metadata.labels)))
        .flatMap((other) => other.rules ?? [])
        .filter((rule, index, all) => all.findIndex((each) => equal(each, rule)) === index);
      if (equal(rules, role.rules ?? [])) return;
      const { apiVersion, kind, metadata } = role;
      const body = { apiVersion, kind, metadata: { name: metadata.name }, ...(rules.length > 0 && { rules }) };
      await account.send(role, { verb: "patch", patch: "apply", manager: NAME, query: { force: "true" }, body });
    },
  };
}
