import { type KubeObject, kindNameOf, parseKindName } from "../../../kube/objects.ts";
import { type Notice, noticeAbout, ResourceError } from "../../../kube/resource-error.ts";
import type { MatchSpec } from "./spec.ts";

/** The resources of one kind. Of two with one name the later stands, as after `kubectl apply`. */
export function inOrderOfNames(resources: readonly KubeObject[], kind: string): KubeObject[] {
  const isNamespaced = kind.startsWith("Namespaced") || kind === "PolicyException";
  const keyOf = ({ metadata: { name, namespace } }: KubeObject): string =>
    isNamespaced ? `${name} ${namespace || "default"}` : (name as string);
  const byName = new Map(resources.filter((each) => each.kind === kind).map((each) => [keyOf(each), each]));
  return [...byName].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, resource]) => resource);
}

export function checkVersion(resource: KubeObject, versions: readonly string[]): void {
  const { group, version } = parseKindName(kindNameOf(resource));
  if (versions.includes(version)) return;
  const choices = `${versions.slice(0, -1).join(", ")} or ${versions.at(-1)}`;
  throw new ResourceError(resource, "apiVersion", `expected ${group}/${choices}`);
}

/** The API server takes such a rule too, and never matches it. */
export function kindsAsResources(resource: KubeObject, { resourceRules }: MatchSpec): Notice[] {
  return resourceRules.flatMap(({ resources }, index) =>
    resources
      .filter((name) => /^[A-Z]/.test(name))
      .map((name) =>
        noticeAbout(
          resource,
          `spec.matchConstraints.resourceRules[${index}].resources`,
          `"${name}" matches nothing: write the resource, in the plural and in lower case`,
        ),
      ),
  );
}
