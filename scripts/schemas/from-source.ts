import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { newestPack } from "../../schemas/newest.ts";
import { assemblePack } from "../../src/schema/compile/compile-pack.ts";
import type { FactsOf } from "../../src/schema/compile/go-fields.ts";
import { withMutatingPolicies } from "../../src/schema/compile/mutating-policies.ts";
import { META_TYPES, type SchemaPack } from "../../src/schema/pack.ts";
import { kindsInSource } from "./go-kinds.ts";
import { GoTypes } from "./go-types.ts";
import { KEPT_WHEN_EMPTY } from "./registry.ts";

const REPOSITORIES = ["api", "apimachinery", "apiextensions-apiserver", "kube-aggregator"];

/** Clones the repositories that declare Kubernetes' types into `root`, and gives the commit of kubernetes/api. */
export function cloneSource(root: string, ref: string): string {
  const git = (...words: string[]): string => execFileSync("git", words, { encoding: "utf8" }).trim();
  for (const name of REPOSITORIES) {
    const url = `https://github.com/kubernetes/${name}`;
    git("-c", "advice.detachedHead=false", "clone", "-q", "--depth=1", "-b", ref, url, join(root, "k8s.io", name));
  }
  return git("-C", join(root, "k8s.io/api"), "rev-parse", "--short=9", "HEAD");
}

/** Unlike OpenAPI, the source tells how each field is held, its number in protobuf, and when a version goes. */
export function packFromSource(root: string, minor: number): SchemaPack {
  const types = new GoTypes(root);
  const kinds = kindsInSource(root, types, minor);
  for (const name of META_TYPES) types.describe(`k8s.io/apimachinery/pkg/apis/meta/v1.${name}`);
  const factsOf: FactsOf = (owner, name) => {
    const facts = types.facts.get(`${owner}.${name}`);
    return facts && KEPT_WHEN_EMPTY.includes(`${owner}.${name}`) ? { ...facts, holding: "pointer" } : facts;
  };
  return assemblePack(minor, withMutatingPolicies({ kinds, types: types.schemas, factsOf }, newestPack));
}
