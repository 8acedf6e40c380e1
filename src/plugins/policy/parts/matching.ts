import { LRUCache } from "lru-cache";
import type { Awaitable } from "../../../kube/awaitable.ts";
import type { RequestInfo } from "../../../kube/request.ts";
import { ResourceError } from "../../../kube/resource-error.ts";
import { selectsEverything } from "../../../kube/selector.ts";
import { messageOf } from "../../../kube/status.ts";
import { ruleMatches } from "../../../pipeline/match/match.ts";
import { compileSelectors, readsOnlyName, type SelectorTest, type Subject } from "../../../pipeline/match/selectors.ts";
import type { Schemas } from "../../../schema/schemas.ts";
import type { MatchSpec } from "./spec.ts";

type Rules = MatchSpec["resourceRules"];

let matchers: LRUCache<string, Matcher> | undefined;

/** Most policies and bindings match alike. Sharing a matcher keeps it in the CPU's cache while hundreds of them run. */
export function matcherFor(spec: MatchSpec, resource: object, field: string): Matcher {
  matchers ??= new LRUCache({ max: 256, maxSize: 500_000, sizeCalculation: (_, key) => key.length });
  const key = JSON.stringify(spec);
  const matcher = matchers.get(key) ?? new Matcher(spec, resource, field);
  matchers.set(key, matcher);
  return matcher;
}

/** A policy's `matchConstraints`, or a binding's `matchResources`. */
export class Matcher {
  readonly needsNamespace: boolean;
  readonly selectsObjects: boolean;
  readonly resourceRules: Rules;
  readonly #spec: MatchSpec;
  readonly #selectors: SelectorTest | undefined;

  constructor(spec: MatchSpec, resource: object, field: string) {
    this.#spec = spec;
    this.resourceRules = spec.resourceRules;
    this.needsNamespace = !readsOnlyName(spec.namespaceSelector);
    this.selectsObjects = !selectsEverything(spec.objectSelector);
    try {
      this.#selectors = compileSelectors(spec);
    } catch (error) {
      throw new ResourceError(resource, field, messageOf(error));
    }
  }

  /** The version of the resource under which the rules take the request, if they do. */
  version(request: RequestInfo, schemas: Schemas): string | undefined {
    const { resourceRules, excludeResourceRules } = this.#spec;
    if (excludeResourceRules.length > 0 && this.#versionIn(excludeResourceRules, request, schemas)) return undefined;
    return resourceRules.length > 0 ? this.#versionIn(resourceRules, request, schemas) : request.resource.version;
  }

  /** Why the selectors leave the request out, if they do. */
  mismatch(subject: Subject): Awaitable<string | undefined> {
    return this.#selectors?.(subject);
  }

  #versionIn(rules: Rules, request: RequestInfo, schemas: Schemas): string | undefined {
    // An API server may have converted the object for its webhook; `Exact` is about what the client asked for.
    const asked = request.requestResource.version;
    if (takes(rules, request, asked)) return asked;
    return this.#spec.matchPolicy === "Exact" ? undefined : equivalentVersion(rules, request, schemas);
  }
}

function takes(rules: Rules, request: RequestInfo, version: string): boolean {
  for (const rule of rules) {
    const { resourceNames: names } = rule;
    if (ruleMatches(rule, request, version) && (names.length === 0 || names.includes(request.name))) return true;
  }
  return false;
}

function equivalentVersion(rules: Rules, request: RequestInfo, schemas: Schemas): string | undefined {
  const { group, version, resource } = request.resource;
  const served = schemas.versionsOf(group, resource).map((kind) => kind.version);
  // Without the CRD, the versions that the rules name are taken to exist.
  const others = served.length > 0 ? served : rules.flatMap((rule) => rule.apiVersions);
  return [version, ...others].find((each) => takes(rules, request, each));
}

/** The API server lets no policy judge policies, or the reviews that policies themselves may cause. */
export function isOutOfBounds({ resource: { group, resource } }: RequestInfo): boolean {
  if (group === "admissionregistration.k8s.io") return /admissionpolic(ies|ybindings)$/.test(resource);
  return (group === "authentication.k8s.io" || group === "authorization.k8s.io") && resource.endsWith("reviews");
}
