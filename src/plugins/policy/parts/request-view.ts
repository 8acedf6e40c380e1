// A request as an expression sees it, under the version of the resource that its policy asked for.
import { awaited } from "../../../cel/index.ts";
import { apiVersionUnder, converted } from "../../../kinds/conversion.ts";
import { stringifyJson } from "../../../kube/json-text.ts";
import type { KubeObject } from "../../../kube/objects.ts";
import type { RequestInfo } from "../../../kube/request.ts";
import type { ValidateContext } from "../../../pipeline/plugin.ts";

export function versioned(object: object | undefined, request: RequestInfo, version: string): object | null {
  if (!object) return null;
  return version === request.resource.version
    ? object
    : converted(object as KubeObject, apiVersionUnder(request, version));
}

/** The same through a conversion webhook, so only within a Replay. If that fails, so does what reads the object. */
export function seenAs(
  version: string,
  object: object | undefined,
  { request, convert }: ValidateContext,
): object | null {
  if (!convert || !object || version === request.resource.version) return versioned(object, request, version);
  return awaited(stringifyJson(object), () => convert(object as KubeObject, apiVersionUnder(request, version)));
}

/** As the API server serialises it, without the strings that are empty. */
export function requestFor(request: RequestInfo, version: string): object {
  const { kind, resource } = request;
  const fields = Object.entries({ ...request, options: request.options ?? null }).filter(([, value]) => value !== "");
  const keepsKind = kind.group !== resource.group || kind.version !== resource.version;
  return {
    ...Object.fromEntries(fields),
    kind: keepsKind ? kind : { ...kind, version },
    resource: { ...resource, version },
  };
}
