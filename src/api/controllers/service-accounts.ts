import type { KubeObject } from "../../kube/objects.ts";
import type { Cluster } from "../cluster.ts";
import { Account } from "./account.ts";
import { type Controller, changedIn } from "./controller.ts";

/** Keeps a ServiceAccount named `default` in every namespace. */
export function defaultAccounts(cluster: Cluster): Controller {
  const account = new Account(cluster, "service-account-controller");
  return {
    affectedBy(change) {
      const { resource, object, previous } = change;
      if (resource !== "serviceaccounts" || object) return changedIn("namespaces", change);
      return [{ resource: "namespaces", namespace: "", name: previous?.metadata.namespace ?? "" }];
    },
    async reconcile(namespace) {
      if (lacksAccount(cluster, namespace)) await account.create(defaultAccountOf(namespace));
    },
  };
}

/** Those that the namespaces lack now. */
export function missingAccounts(cluster: Cluster): KubeObject[] {
  const namespaces = cluster.storage.list("namespaces");
  return namespaces.filter((namespace) => lacksAccount(cluster, namespace)).map(defaultAccountOf);
}

function lacksAccount({ storage }: Cluster, { metadata: { name = "", deletionTimestamp } }: KubeObject): boolean {
  return !deletionTimestamp && !storage.get("serviceaccounts", name, "default");
}

function defaultAccountOf(namespace: KubeObject): KubeObject {
  return {
    apiVersion: "v1",
    kind: "ServiceAccount",
    metadata: { name: "default", namespace: namespace.metadata.name },
  };
}
