import { apiVersionOf, type GroupVersionKind, kindNameOf } from "../../kube/objects.ts";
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

/** One verb on one path. */
interface Route {
  readonly verb: string;
  /** `apiVersion/Kind`. */
  readonly kind: string;
  /** Such as `/apis/apps/v1`. */
  readonly prefix: string;
  readonly resource: string;
  readonly subResource: string | undefined;
  readonly namespaced: boolean;
}

const ROUTE =
  /^(\/(?:api|apis\/[^/]+)\/[^/]+)(\/watch)?(\/namespaces\/\{namespace\})?\/([^/]+)(\/\{name\}(?:\/([^/]+))?)?$/;
const OBJECT_VERBS = { get: "get", post: "create", put: "update", patch: "patch", delete: "delete" };
const COLLECTION_VERBS = { get: "list", post: "create", delete: "deletecollection" };

/** The kinds that a document has both a route and a type for. */
export function servedKinds({ paths = {}, components }: OpenApiDocument): ServedKind[] {
  const routes = Object.entries(paths).flatMap(([path, operations]) => routesOf(path, operations));
  return Object.entries(components?.schemas ?? {}).flatMap(([typeName, type]) =>
    (type["x-kubernetes-group-version-kind"] ?? []).flatMap(({ kind, ...groupVersion }) => {
      const names = { apiVersion: apiVersionOf(groupVersion), kind };
      const own = routes.filter((route) => route.kind === kindNameOf(names));
      const main = own.find(({ subResource }) => !subResource) ?? own[0];
      if (!main) return [];
      const namespaced = own.some((route) => route.namespaced) || undefined;
      if (main.subResource) return { ...names, resource: main.subResource, namespaced, isSubResource: true, typeName };

      const { prefix, resource } = main;
      const all = routes.filter((route) => route.prefix === prefix && route.resource === resource);
      const subResources = all.flatMap(({ subResource: name, kind: sent }) =>
        name ? [{ name, verbs: verbsAt(all, name), kind: sent }] : [],
      );
      return { ...names, resource, namespaced, verbs: verbsAt(all, undefined), subResources, typeName };
    }),
  );
}

function verbsAt(routes: readonly Route[], subResource: string | undefined): string[] {
  return [...new Set(routes.filter((route) => route.subResource === subResource).map(({ verb }) => verb))].sort();
}

function routesOf(path: string, operations: Readonly<Record<string, Operation>>): Route[] {
  const [, prefix = "", watch, namespace, resource, name, subResource] = ROUTE.exec(path) ?? [];
  const verbs = watch ? { get: "watch" } : name ? OBJECT_VERBS : COLLECTION_VERBS;
  return Object.entries(verbs).flatMap(([method, verb]) => {
    const names = operations?.[method]?.["x-kubernetes-group-version-kind"];
    if (!resource || !names) return [];
    const kind = `${apiVersionOf(names)}/${names.kind}`;
    return [{ verb, kind, prefix, resource, subResource, namespaced: Boolean(namespace) }];
  });
}
