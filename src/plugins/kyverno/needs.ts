// What a policy's calls need of their surroundings, as far as their text tells.
import type { Use } from "../../cel/program.ts";
import type { Scope } from "../../cluster/reader.ts";
import { getKey } from "../../kube/json.ts";
import { ResourceError, UnsupportedError } from "../../kube/resource-error.ts";
import type { PluginEnvironment } from "../../pipeline/plugin.ts";
import { refusalToCall } from "../outside/fetch.ts";
import type { Expressions } from "../policy/parts/expressions.ts";
import { NO_OWN_CA } from "./libraries/http.ts";
import { kindNameFor, POSTABLE } from "./libraries/resources.ts";

export interface Surroundings {
  readonly environment: PluginEnvironment;
  /** What each GlobalContextEntry lists. */
  readonly entries: ReadonlyMap<string, Scope>;
}

/** Throws for a call that could never be answered. */
export function refuseHopelessCalls(expressions: Expressions, namespace: string, surroundings: Surroundings): void {
  for (const { field, use } of expressions.uses) {
    const limit = beyondPostern(use);
    if (limit) throw new UnsupportedError(expressions.resource, field, `${use.name}() ${limit}`);
    const lack = lackFor(use, namespace, surroundings);
    if (lack) throw new ResourceError(expressions.resource, field, `${use.name}() ${lack}`);
  }
}

/** What to keep in a cache. A lookup whose kind is computed, or has no schema, asks the API server each time. */
export function scopesRead(
  expressions: Expressions,
  namespace: string,
  { environment, entries }: Surroundings,
): Scope[] {
  const scopes = expressions.uses.flatMap(({ use }): Scope | [] => {
    const [first, second, ...rest] = textsOf(use);
    if (use.library === "globalContext") return entries.get(first ?? "") ?? [];
    if (!/^resource\.(?:get|list)$/i.test(use.name) || !first || !second) return [];
    const [where, name] = namespace ? [namespace, ...rest] : rest;
    return {
      kind: kindNameFor(environment.schemas, first, second),
      ...(where && { namespace: where }),
      ...(name && { name }),
    };
  });
  return scopes.filter(({ kind }) => /\/[A-Z]/.test(kind));
}

function beyondPostern(use: Use): string | undefined {
  const [, resource] = textsOf(use);
  const name = use.name.toLowerCase();
  if (name === "http.client") return NO_OWN_CA;
  if (name === "resource.post" && resource && resource !== POSTABLE) {
    return `would create ${resource}, and Postern makes no write: it takes only ${POSTABLE}`;
  }
  if (name === "resource.get" && resource?.includes("/") && textsOf(use)[0]) {
    return `cannot read the subresource ${resource} in Postern: read the object itself`;
  }
  return undefined;
}

function lackFor(use: Use, namespace: string, { environment, entries }: Surroundings): string | undefined {
  const { allowedHosts, authorize, standIns } = environment;
  const [first] = textsOf(use);
  if (use.name.toLowerCase() === "resource.post" && !authorize) return "needs a cluster or an `authorize` function";
  if (use.library === "globalContext" && first && !entries.has(first) && !getKey(standIns?.globalContext, first)) {
    return `names "${first}", but no such GlobalContextEntry is loaded`;
  }
  if (use.library === "http" && namespace) return "is not open to a namespaced policy, as in Kyverno";
  if (standIns || (use.library !== "http" && use.library !== "imageData")) return undefined;
  const refusal = use.library === "http" && first ? refusalToCall(allowedHosts, first) : undefined;
  if (!refusal && allowedHosts.length > 0) return undefined;
  return `calls out, and ${refusal ?? "no host is allowed"}: list each host under allowedHosts in postern.yaml`;
}

function textsOf({ literals }: Use): (string | undefined)[] {
  return literals.map((literal) => (typeof literal === "string" ? literal : undefined));
}
