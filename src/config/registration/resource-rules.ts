// Comparing the resource rules of webhooks and policies.
import type { ResourceRule } from "../../pipeline/plugin.ts";

type Names = readonly string[];

/** Whether `outer` takes every request that `inner` does. */
export function ruleCovers(outer: ResourceRule, inner: ResourceRule): boolean {
  const { scope = "*" } = outer;
  return (
    (["apiGroups", "apiVersions", "operations"] as const).every((part) =>
      inner[part].every((name) => has(outer[part], name)),
    ) &&
    inner.resources.every((path) => outer.resources.some((other) => commonPath(path, other) === path)) &&
    (scope === "*" || scope === inner.scope)
  );
}

/** The requests of `rule` that `other` takes too, if any. Versions stay, as the API server converts between them. */
export function narrowed(rule: ResourceRule, other: ResourceRule): ResourceRule | undefined {
  const apiGroups = common(rule.apiGroups, other.apiGroups);
  const operations = common(rule.operations, other.operations);
  if (apiGroups.length === 0 || operations.length === 0) return undefined;
  const paths = rule.resources.flatMap((path) => other.resources.flatMap((each) => commonPath(path, each) ?? []));
  const scope = commonName(rule.scope ?? "*", other.scope ?? "*");
  if (paths.length === 0 || !scope) return undefined;
  // The API server refuses a rule with a path that another of its paths covers.
  const resources = [...new Set(paths)].filter(
    (path) => !paths.some((wider) => wider !== path && commonPath(path, wider) === path),
  );
  return { apiGroups, apiVersions: rule.apiVersions, resources, operations, scope };
}

function has(names: Names, name: string): boolean {
  return names.includes("*") || names.includes(name);
}

function common<Name extends string>(a: readonly Name[], b: readonly Name[]): readonly Name[] {
  return (a as Names).includes("*") ? b : a.filter((name) => has(b, name));
}

function commonName<Name extends string>(a: Name, b: Name): Name | undefined {
  if (a === "*") return b;
  return b === "*" || a === b ? a : undefined;
}

/** Of two such as `pods`, `pods/*` or `*\/status`. A subresource of `*` includes the resource itself. */
function commonPath(a: string, b: string): string | undefined {
  const [[mainA = "", subA = ""], [mainB = "", subB = ""]] = [a.split("/"), b.split("/")];
  const [main, sub] = [commonName(mainA, mainB), commonName(subA, subB)];
  if (main === undefined || sub === undefined) return undefined;
  return sub ? `${main}/${sub}` : main;
}
