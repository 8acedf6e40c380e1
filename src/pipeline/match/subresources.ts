import type { GroupVersionKind, GroupVersionResource } from "../../kube/objects.ts";
import type { Operation } from "../../kube/request.ts";

/** The subresource that a kind such as Eviction exists for. */
export interface Destination {
  /** Absent for a Scale, which many resources take. */
  readonly parent: GroupVersionResource | undefined;
  readonly subResource: string;
  readonly operation: Operation;
}

const DESTINATIONS = new Map<string, Destination>([
  ["/Binding", under("pods", "binding", "CREATE")],
  ["/NodeProxyOptions", under("nodes", "proxy", "CONNECT")],
  ["/PodAttachOptions", under("pods", "attach", "CONNECT")],
  ["/PodExecOptions", under("pods", "exec", "CONNECT")],
  ["/PodPortForwardOptions", under("pods", "portforward", "CONNECT")],
  ["/PodProxyOptions", under("pods", "proxy", "CONNECT")],
  ["/ServiceProxyOptions", under("services", "proxy", "CONNECT")],
  ["authentication.k8s.io/TokenRequest", under("serviceaccounts", "token", "CREATE")],
  ["autoscaling/Scale", { parent: undefined, subResource: "scale", operation: "UPDATE" }],
  ["policy/Eviction", under("pods", "eviction", "CREATE")],
]);

/** The group counts: a CRD may call its kind Binding too. */
export function destinationOf({ group, kind }: Pick<GroupVersionKind, "group" | "kind">): Destination | undefined {
  return DESTINATIONS.get(`${group}/${kind}`);
}

/** The kind of its own that a subresource takes, if it does not take its parent's. */
export function kindSentTo(resource: string, subResource: string | undefined): GroupVersionKind | undefined {
  const found = [...DESTINATIONS].find(
    ([, to]) => to.subResource === subResource && (to.parent?.resource ?? resource) === resource,
  );
  if (!found) return undefined;
  const [group = "", kind = ""] = found[0].split("/");
  return { group, version: "v1", kind };
}

function under(resource: string, subResource: string, operation: Operation): Destination {
  return { parent: { group: "", version: "v1", resource }, subResource, operation };
}
