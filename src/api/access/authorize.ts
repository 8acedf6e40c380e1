import type { ResourceAttributes } from "../../../schemas/types/authorization-v1.ts";
import type { UserInfo } from "../../kube/request.ts";
import type { Cluster } from "../cluster.ts";
import { forbidden, refusal } from "../errors.ts";
import type { Attributes } from "../request.ts";
import { decide } from "./rbac.ts";

/** Throws a 403 unless the user may do this. People match its words, so they are the server's own. */
export function authorize({ storage }: Cluster, attributes: Omit<Attributes, "version">): void {
  const { user, verb, group, resource, subresource, namespace, name, path } = attributes;
  const question = resource ? { resourceAttributes: attributes } : { nonResourceAttributes: attributes };
  const { allowed, reason } = decide(storage, user, question);
  if (allowed) return;

  const cannot = `User ${JSON.stringify(user.username)} cannot ${verb}`;
  const why = reason ? `: ${reason}` : "";
  if (!resource) throw refusal(403, `forbidden: ${cannot} path ${JSON.stringify(path)}${why}`, {});
  const what = `resource "${subresource ? `${resource}/${subresource}` : resource}" in API group "${group}"`;
  const where = namespace ? `in the namespace "${namespace}"` : "at the cluster scope";
  throw forbidden(attributes, name, `${cannot} ${what} ${where}${why}`);
}

export function isAllowed({ storage }: Cluster, user: UserInfo, resourceAttributes: ResourceAttributes): boolean {
  return decide(storage, user, { resourceAttributes }).allowed;
}
