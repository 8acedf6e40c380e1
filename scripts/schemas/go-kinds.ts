import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { apiVersionOf, kindNameOf, likelyPlural } from "../../src/kube/objects.ts";
import type { ServedKind } from "../../src/schema/compile/served-kinds.ts";
import { type Deprecation, STORAGE_VERBS } from "../../src/schema/pack.ts";
import type { GoType } from "./go-package.ts";
import type { GoTypes } from "./go-types.ts";
import { categoriesOf, DEFAULT_BETA, otherSubResources, SHORT_NAMES, UNSERVED, VERBS } from "./registry.ts";

const OTHER_PACKAGES = [
  "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
  "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1",
];

interface Declared {
  readonly group: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly type: GoType;
  readonly deprecation: Deprecation | undefined;
}

/** The kinds that a server of this minor version serves with every API turned on. */
export function kindsInSource(root: string, types: GoTypes, minor: number): ServedKind[] {
  const declared = apiPackages(root)
    .flatMap((path) => declaredKinds(root, path, types))
    .filter((each) => (each.deprecation?.removal ?? Infinity) > minor && !UNSERVED.test(kindNameOf(each)));
  const resources = declared.filter(isResource).map((each) => resourceOf(each, types, minor));

  const sentBelow = declared.flatMap((each) => {
    const subResource = resources
      .flatMap((one) => one.subResources ?? [])
      .find(({ kind }) => kind === kindNameOf(each));
    if (!subResource || isResource(each) || each.kind.endsWith("Options")) return [];
    const { apiVersion, kind, type } = each;
    const traits = { resource: subResource.name, namespaced: true, isSubResource: true } as const;
    return [{ apiVersion, kind, ...traits, typeName: types.describe(type.id) }];
  });
  return [...resources, ...sentBelow];
}

function apiPackages(root: string): string[] {
  const files = readdirSync(join(root, "k8s.io/api"), { recursive: true, encoding: "utf8" });
  const paths = files.flatMap((file) => /^(\w+\/v\w+)\/register\.go$/.exec(file)?.[1] ?? []);
  return [...paths.map((path) => `k8s.io/api/${path}`), ...OTHER_PACKAGES];
}

function declaredKinds(root: string, path: string, types: GoTypes): Declared[] {
  const read = (file: string): string =>
    existsSync(join(root, path, file)) ? readFileSync(join(root, path, file), "utf8") : "";
  const register = read("register.go");
  const lifecycles = read("zz_generated.prerelease-lifecycle.go") + read("lifecycle.go");
  const group = /GroupName = "(.*)"/.exec(register)?.[1] ?? "";
  const apiVersion = apiVersionOf({ group, version: path.slice(path.lastIndexOf("/") + 1) });
  return types.inPackage(path).flatMap((type) => {
    const kind = type.id.slice(path.length + 1);
    const isRegistered = register.includes(`&${kind}{}`);
    return isRegistered ? [{ group, apiVersion, kind, type, deprecation: deprecationOf(kind, lifecycles) }] : [];
  });
}

function deprecationOf(kind: string, lifecycles: string): Deprecation | undefined {
  const returned = (method: string, pattern: string): string[] =>
    new RegExp(`\\*${kind}\\) APILifecycle${method}\\(.*\\n\\treturn ${pattern}`).exec(lifecycles)?.slice(1) ?? [];
  const [since] = returned("Deprecated", "1, (\\d+)");
  const [removal] = returned("Removed", "1, (\\d+)");
  const [group = "", version, other] = returned("Replacement", '.*Group: "(.*)", Version: "(.*)", Kind: "(.*)"');
  if (!since) return undefined;
  return {
    since: Number(since),
    ...(removal && { removal: Number(removal) }),
    ...(version && { replacement: `${apiVersionOf({ group, version })}/${other}` }),
  };
}

function isResource(declared: Declared): boolean {
  const { markers } = declared.type;
  return kindNameOf(declared) in VERBS || (markers.has("genclient") && !markers.has("genclient:noVerbs"));
}

function resourceOf(declared: Declared, types: GoTypes, minor: number): ServedKind {
  const { group, apiVersion, kind, type, deprecation } = declared;
  const resource = kind === "Endpoints" ? "endpoints" : likelyPlural(kind);
  const typeName = types.describe(type.id);
  const verbs = VERBS[kindNameOf(declared)] ?? verbsOf(type);
  const hasStatus = verbs.includes("update") && types.schemas[typeName]?.properties?.status !== undefined;
  const isOff = /alpha|beta/.test(apiVersion) && apiVersion !== DEFAULT_BETA;
  return {
    apiVersion,
    kind,
    resource,
    namespaced: type.markers.has("genclient:nonNamespaced") ? undefined : true,
    shortNames: SHORT_NAMES[resource],
    categories: categoriesOf(group, resource),
    verbs,
    subResources: [...otherSubResources(resource, minor), ...(hasStatus ? [{ name: "status" }] : [])],
    offByDefault: isOff || undefined,
    deprecation: deprecation && deprecation.since <= minor ? deprecation : undefined,
    typeName,
  };
}

function verbsOf({ markers }: GoType): readonly string[] {
  const listed = (marker: string): string[] | undefined => markers.get(marker)?.[0]?.toLowerCase().split(",");
  return (
    listed("genclient:onlyVerbs") ?? STORAGE_VERBS.filter((verb) => !listed("genclient:skipVerbs")?.includes(verb))
  );
}
