import { equal } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Cluster } from "../cluster.ts";
import type { Quota } from "../quota/scopes.ts";
import { namesLimiting, quotaStatusOf } from "../quota/status.ts";
import { DEFINITIONS } from "../registry/traits.ts";
import { Account } from "./account.ts";
import { type Controller, keyIn } from "./controller.ts";

const QUOTAS = "resourcequotas";

/** Counts what a quota's objects use. Admission charges for each new one, so only the rest needs a new count. */
export function quotaUsage(cluster: Cluster): Controller<Quota> {
  const account = new Account(cluster, "resourcequota-controller");
  const quotasIn = (namespace: string): readonly Quota[] => cluster.storage.list(QUOTAS, namespace) as readonly Quota[];
  return {
    affectedBy({ resource, object, previous }) {
      if (resource === QUOTAS && object)
        return equal(limitsOf(object), limitsOf(previous)) ? [] : [keyIn(QUOTAS, object)];
      // A quota may count a kind that was not served until now.
      if (resource === DEFINITIONS) return quotasIn("").map((quota) => keyIn(QUOTAS, quota));
      const namespace = previous?.metadata.namespace;
      return (namespace ? quotasIn(namespace) : [])
        .filter(({ spec }) => namesLimiting(resource, spec.hard).length > 0)
        .map((quota) => keyIn(QUOTAS, quota));
    },
    async reconcile(quota) {
      await cluster.catchUp();
      await account.setStatus(quota, quotaStatusOf(cluster, quota));
    },
  };
}

/** Admission goes by `status.hard`, so what was created on its way there has been neither counted nor charged. */
function limitsOf(quota: KubeObject | undefined): unknown {
  return quota && [quota.spec, (quota as Quota).status?.hard];
}
