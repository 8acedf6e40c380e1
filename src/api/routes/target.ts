import { refusal } from "../errors.ts";
import { flagOf } from "../registry/query.ts";
import type { Target } from "../request.ts";
import { parseFieldSelector } from "../selectors/fields.ts";

const VERBS = new Map([
  ["GET", "get"],
  ["HEAD", "get"],
  ["POST", "create"],
  ["PUT", "update"],
  ["PATCH", "patch"],
  ["DELETE", "delete"],
]);
const NAMESPACE_SUBRESOURCES = ["status", "finalize"];

/** What a method and a URL ask for. It does not know which resources exist. */
export function targetOf(method: string, { pathname, searchParams }: URL): Target {
  const path = decodePath(pathname);
  const [prefix, ...parts] = path.replace(/^\/|\/$/g, "").split("/");
  const group = (prefix === "apis" && parts.shift()) || "";
  const version = parts.shift() ?? "";
  if ((prefix !== "api" && prefix !== "apis") || parts.length === 0) {
    const none = { group: "", version: "", resource: "", subresource: "", namespace: "", name: "" };
    return { ...none, verb: method.toLowerCase(), path };
  }

  // The older way to ask for a watch.
  const isWatch = parts[0] === "watch" && parts.shift() !== undefined;
  const namespace = (parts[0] === "namespaces" && parts[1]) || "";
  if (namespace && parts[2] && !NAMESPACE_SUBRESOURCES.includes(parts[2])) parts.splice(0, 2);
  const [resource = "", name = "", ...rest] = parts;
  // What follows `proxy` is the path to proxy to. Anywhere else, more segments name nothing.
  const subresource = rest[0] === "proxy" ? "proxy" : rest.join("/");
  const target = { verb: VERBS.get(method) ?? "", group, version, resource, subresource, namespace, name, path };

  if (target.verb === "delete" && !name) return { ...target, verb: "deletecollection" };
  if (target.verb !== "get" || (name && !isWatch)) return target;
  const verb = isWatch || flagOf(searchParams, "watch") ? "watch" : "list";
  return { ...target, verb, name: name || selectedName(searchParams) };
}

function selectedName(query: URLSearchParams): string {
  const requirements = parseFieldSelector(query.get("fieldSelector") ?? "");
  return requirements.find(({ field, isNegated }) => field === "metadata.name" && !isNegated)?.value ?? "";
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw refusal(400, "the path has a malformed escape");
  }
}
