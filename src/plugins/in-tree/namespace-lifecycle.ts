import { after } from "../../kube/awaitable.ts";
import { isNamespaces } from "../../kube/objects.ts";
import { definePlugin, type Plugin } from "../../pipeline/plugin.ts";

const IMMORTAL = ["default", "kube-public", "kube-system"];

/** Keeps new objects out of missing and terminating namespaces, and keeps the system's namespaces alive. */
export function namespaceLifecycle(): Plugin {
  return definePlugin({
    name: "NamespaceLifecycle",
    match: { operations: ["CREATE", "DELETE"], subResources: ["*"] },
    reads: ["v1/Namespace"],
    // It changes nothing, but must refuse before any other plugin does.
    mutate({ request: { operation, resource, namespace }, cluster, deny }) {
      if (operation !== "CREATE" || !namespace || isNamespaces(resource)) return;
      // An access review must not reveal whether a namespace exists.
      if (resource.group === "authorization.k8s.io") return;
      return after(cluster.get("v1/Namespace", namespace), (found) => {
        if (!found) deny(`namespace "${namespace}" does not exist: create it first`, { code: 404 });
        else if (found.status?.phase === "Terminating") {
          const cause = { field: "metadata.namespace", reason: "NamespaceTerminating" };
          deny(`namespace "${namespace}" is being deleted, and takes no new objects`, cause);
        }
      });
    },
    validate({ request: { operation, resource, name }, deny }) {
      if (operation === "DELETE" && isNamespaces(resource) && IMMORTAL.includes(name)) {
        deny(`namespace "${name}" belongs to the system, and cannot be deleted`);
      }
    },
  });
}
