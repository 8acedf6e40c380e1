import type { Scope } from "../../cluster/reader.ts";
import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";
import { compileSelector, selectsEverything } from "../../kube/selector.ts";
import { messageOf } from "../../kube/status.ts";
import type { Reach, ValidateContext } from "../../pipeline/plugin.ts";
import { type Matcher, matcherFor } from "./parts/matching.ts";
import type { BindingSpec, PolicySpec } from "./spec.ts";

export type Param = DeepReadonly<KubeObject> | null;

export const NO_PARAMS: readonly Param[] = [null];

export class Binding {
  readonly name: string;
  readonly spec: BindingSpec;
  readonly matcher: Matcher;
  /** Every request reads it, and with hundreds of policies `spec` is seldom in the processor's cache. */
  readonly #paramRef: BindingSpec["paramRef"];

  constructor(resource: KubeObject, spec: BindingSpec) {
    this.name = resource.metadata.name as string;
    this.spec = spec;
    this.#paramRef = spec.paramRef;
    this.matcher = matcherFor(spec.matchResources, resource, "spec.matchResources");
    try {
      compileSelector(spec.paramRef?.selector ?? undefined);
    } catch (error) {
      throw new ResourceError(resource, "spec.paramRef.selector", messageOf(error));
    }
  }

  /** The objects among which its params are. */
  reads({ paramKind }: PolicySpec): Scope[] {
    const { paramRef } = this.spec;
    if (!paramKind || !paramRef) return [];
    const { namespace, name, selector } = paramRef;
    const which = name ? { name } : { selector: selector ?? undefined };
    return [{ kind: kindNameOf(paramKind), namespace: namespace || undefined, ...which }];
  }

  reach({ matchConstraints }: PolicySpec): Reach {
    const { matchResources, validationActions } = this.spec;
    const both = [matchResources, matchConstraints];
    return {
      rules: matchResources.resourceRules.length > 0 ? matchResources.resourceRules : undefined,
      namespaceSelectors: both.flatMap(({ namespaceSelector }) => namespaceSelector ?? []),
      // Not both: one may match the new object and the other the old.
      objectSelector: both.map(({ objectSelector }) => objectSelector).find((each) => !selectsEverything(each)),
      failurePolicy: validationActions?.includes("Deny") === false ? "Ignore" : undefined,
    };
  }

  /** The policy runs once for each of these. A string says why there are none to be had. */
  params(policy: PolicySpec, context: ValidateContext): Awaitable<readonly Param[] | string> {
    const paramRef = this.#paramRef;
    return paramRef && policy.paramKind ? this.#lookUp(paramRef, policy.paramKind, context) : NO_PARAMS;
  }

  #lookUp(
    paramRef: NonNullable<BindingSpec["paramRef"]>,
    paramKind: NonNullable<PolicySpec["paramKind"]>,
    { cluster, request, schemas }: ValidateContext,
  ): Awaitable<readonly Param[] | string> {
    const namespace = paramRef.namespace || request.namespace;
    const isNamespaced = schemas.find(paramKind.apiVersion, paramKind.kind)?.namespaced;
    if (isNamespaced && !namespace) return "the request has no namespace, so paramRef must give one";
    if (isNamespaced === false && paramRef.namespace) {
      return `${paramKind.kind} is cluster-scoped, so paramRef takes no namespace`;
    }

    const kind = kindNameOf(paramKind);
    const found = paramRef.name
      ? after(cluster.get(kind, paramRef.name, namespace), (param) => (param ? [param] : []))
      : cluster.list(kind, namespace, paramRef.selector ?? undefined);
    return after(found, (params) => {
      if (params.length > 0 || paramRef.parameterNotFoundAction === "Allow") return params;
      const which = paramRef.name ? `named "${paramRef.name}"` : "that the selector matches";
      const where = isNamespaced ? ` in the namespace "${namespace}"` : "";
      return `no params found: there is no ${paramKind.kind} ${which}${where}, and parameterNotFoundAction is Deny`;
    });
  }
}
