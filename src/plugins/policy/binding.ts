import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";
import { compileSelector, type LabelTest } from "../../kube/selector.ts";
import { messageOf } from "../../kube/status.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { type Matcher, matcherFor } from "./matching.ts";
import type { BindingSpec, PolicySpec } from "./spec.ts";

export type Param = DeepReadonly<KubeObject> | null;

const NO_PARAMS: readonly Param[] = [null];

export class Binding {
  readonly name: string;
  readonly spec: BindingSpec;
  readonly matcher: Matcher;
  readonly #selectsParam: LabelTest;

  constructor(resource: KubeObject, spec: BindingSpec) {
    this.name = resource.metadata.name as string;
    this.spec = spec;
    this.matcher = matcherFor(spec.matchResources, resource, "spec.matchResources");
    try {
      this.#selectsParam = compileSelector(spec.paramRef?.selector ?? undefined);
    } catch (error) {
      throw new ResourceError(resource, "spec.paramRef.selector", messageOf(error));
    }
  }

  /** The policy runs once for each of these. A string says why there are none to be had. */
  params(
    { paramKind }: PolicySpec,
    { cluster, request, schemas }: ValidateContext,
  ): Awaitable<readonly Param[] | string> {
    const { paramRef } = this.spec;
    if (!paramKind || !paramRef) return NO_PARAMS;
    const namespace = paramRef.namespace || request.namespace;
    const isNamespaced = schemas.find(paramKind.apiVersion, paramKind.kind)?.namespaced;
    if (isNamespaced && !namespace) return "the request has no namespace, so paramRef must give one";
    if (isNamespaced === false && paramRef.namespace) {
      return `${paramKind.kind} is cluster-scoped, so paramRef takes no namespace`;
    }

    const kind = kindNameOf(paramKind);
    const found = paramRef.name
      ? after(cluster.get(kind, paramRef.name, namespace), (param) => (param ? [param] : []))
      : after(cluster.list(kind, namespace), (all) =>
          all.filter(({ metadata }) => this.#selectsParam(metadata.labels)),
        );
    return after(found, (params) => {
      if (params.length > 0 || paramRef.parameterNotFoundAction === "Allow") return params;
      const which = paramRef.name ? `named "${paramRef.name}"` : "that the selector matches";
      const where = isNamespaced ? ` in the namespace "${namespace}"` : "";
      return `no params found: there is no ${paramKind.kind} ${which}${where}, and parameterNotFoundAction is Deny`;
    });
  }
}
