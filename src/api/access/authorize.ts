import type { Awaitable } from "../../kube/awaitable.ts";
import type { Cluster } from "../cluster.ts";
import { refusal } from "../errors.ts";
import type { Attributes } from "../request.ts";

/** Throws a 403 unless the user may do this. */
export function authorize(_cluster: Cluster, { user, verb, path }: Attributes): Awaitable<void> {
  if (!user.groups?.includes("system:masters")) throw refusal(403, `"${user.username}" cannot ${verb} ${path}`);
}
