import { FieldErrors } from "../../../kube/field-errors.ts";
import { ResourceError } from "../../../kube/resource-error.ts";
import type { Definition } from "../../../schema/definition.ts";
import type { OpenApiSchema } from "../../../schema/node.ts";
import type { KindSchema, Schemas } from "../../../schema/schemas.ts";
import { checkRuleDefinitions } from "./definitions.ts";

const sound = new WeakSet<KindSchema>();

/**
 * Tries the rules of a CRD that is among `schemas`, and throws a ResourceError for the first that is broken.
 * Nothing compiled is kept, as most of a cluster's CRDs are never used.
 */
export function loadRules(crd: object, schemas: Schemas): void {
  const { group, names, versions } = (crd as Definition).spec;
  for (const [index, version] of versions.entries()) {
    const kind = schemas.find(`${group}/${version.name}`, names.kind);
    // Asking first spares a CRD without rules the conversion of its schema.
    if (kind?.definition !== version || sound.has(kind) || !hasRules(version.schema.openAPIV3Schema)) continue;
    const errors = new FieldErrors();
    errors.at(`spec.versions[${index}].schema.openAPIV3Schema`, kind.unpack(), (root) =>
      checkRuleDefinitions(root, "expressions", errors),
    );
    const [cause] = errors.causes;
    if (cause) throw new ResourceError(crd, cause.field ?? "", cause.message);
    sound.add(kind);
  }
}

function hasRules(node: OpenApiSchema | boolean | undefined): boolean {
  if (!node || node === true) return false;
  if (node["x-kubernetes-validations"]?.length) return true;
  for (const name in node.properties) if (hasRules(node.properties[name])) return true;
  return hasRules(node.items) || hasRules(node.additionalProperties);
}
