import { apiVersionOf, type GroupVersionKind } from "../../kube/objects.ts";
import type { OpenApiSchema } from "../node.ts";
import type { PackedKind } from "../pack.ts";

/** One group version's OpenAPI v3, as served under `/openapi/v3`. */
export interface OpenApiDocument {
  readonly paths?: Readonly<Record<string, Readonly<Record<string, Operation>>>>;
  readonly components?: { readonly schemas?: Readonly<Record<string, NamedType>> };
}

interface Operation {
  readonly "x-kubernetes-group-version-kind"?: GroupVersionKind;
}

export interface NamedType extends OpenApiSchema {
  readonly "x-kubernetes-group-version-kind"?: readonly GroupVersionKind[];
}

export interface ServedKind extends Omit<PackedKind, "node"> {
  readonly typeName: string;
}

interface Route {
  readonly apiVersion: string;
  readonly kind: string;
  readonly resource: string;
  readonly subResource: string | undefined;
  readonly namespaced: boolean;
}

const ROUTE = /^\/(?:api|apis\/[^/]+)\/[^/]+(\/namespaces\/\{namespace\})?\/([^/]+)(?:\/\{name\}(?:\/([^/]+))?)?$/;

/** The kinds that a document has both a route and a type for. */
export function servedKinds({ paths = {}, components }: OpenApiDocument): ServedKind[] {
  const routes = Object.entries(paths).flatMap(([path, operations]) => routesOf(path, Object.values(operations)));
  return Object.entries(components?.schemas ?? {}).flatMap(([typeName, type]) =>
    (type["x-kubernetes-group-version-kind"] ?? []).flatMap(({ kind, ...groupVersion }) => {
      const apiVersion = apiVersionOf(groupVersion);
      const own = routes.filter((route) => route.apiVersion === apiVersion && route.kind === kind);
      const main = own.find(({ subResource }) => !subResource) ?? own[0];
      if (!main) return [];
      const below = routes.filter(({ resource }) => resource === main.resource && !main.subResource);
      const subResources = [...new Set(below.flatMap(({ subResource }) => subResource ?? []))].sort();
      return {
        apiVersion,
        kind,
        resource: main.subResource ?? main.resource,
        ...(own.some(({ namespaced }) => namespaced) && { namespaced: true as const }),
        ...(subResources.length > 0 && { subResources }),
        ...(main.subResource && { isSubResource: true as const }),
        typeName,
      };
    }),
  );
}

function routesOf(path: string, operations: readonly Operation[]): Route[] {
  const [, namespace, resource, subResource] = ROUTE.exec(path) ?? [];
  const names = operations.map((operation) => operation?.["x-kubernetes-group-version-kind"]).find(Boolean);
  if (!resource || !names) return [];
  return [{ apiVersion: apiVersionOf(names), kind: names.kind, resource, subResource, namespaced: Boolean(namespace) }];
}
