// Parsing code is most of a start. A webhook needs no kind's rules, and most kinds need neither CEL nor re2js.
import type { Awaitable } from "../kube/awaitable.ts";
import type { KindSchema } from "../schema/schemas.ts";
import type { KindRules } from "./strategy.ts";

type Lookup = (schema: KindSchema, subResource?: string) => KindRules;

const GROUPS_WITH_CEL = ["admissionregistration.k8s.io", "apiextensions.k8s.io", "resource.k8s.io"];

const withCel = loading(async () => (await import("./rules.ts")).rulesOf);
const withoutCel = loading(async () => (await import("./built-in.ts")).builtInRules);

/** A kind's rules. It is a promise only until their code is loaded. */
export function rulesOnDemand(schema: KindSchema, subResource?: string): Awaitable<KindRules> {
  const needsCel = schema.custom || GROUPS_WITH_CEL.includes(schema.group);
  return (needsCel ? withCel : withoutCel)(schema, subResource);
}

// The annotation lets a bundler drop the kinds from a Worker that never calls their rules.
/* @__NO_SIDE_EFFECTS__ */
function loading(load: () => Promise<Lookup>): typeof rulesOnDemand {
  let lookup: Lookup | undefined;
  return (schema, subResource) =>
    lookup?.(schema, subResource) ?? load().then((loaded) => (lookup = loaded)(schema, subResource));
}
