import { createAdmission } from "../../src/admission.ts";
import { isDefinition } from "../../src/pipeline/load/resources.ts";
import { fieldOf, type Schema } from "../../src/schema/node.ts";
import type { KindSchema } from "../../src/schema/schemas.ts";
import type { Case } from "../case.ts";
import type { Cursor, Suggestion } from "../protocol.ts";
import { readableIn } from "./panes.ts";

const HEADER: Suggestion[] = ["apiVersion", "kind"].map((label) => ({ label, apply: `${label}: ` }));

/** The keys or values that fit at the cursor, by the release's pack and the CRDs in the editors. */
export async function complete(given: Case, { apiVersion, kind, path, isAtValue }: Cursor): Promise<Suggestion[]> {
  const manifests = [...readableIn(given, "policies"), ...readableIn(given, "manifests")];
  const admission = await createAdmission({
    kubernetesVersion: given.release || undefined,
    resources: manifests.map(({ object }) => object).filter(isDefinition),
    skipUnusable: () => true,
  });
  const { schemas } = admission.loaded().environment;

  if (isAtValue && path.join() === "kind") {
    return distinct(schemas.all(), "kind", (each) => !apiVersion || each.apiVersion === apiVersion);
  }
  if (isAtValue && path.join() === "apiVersion") {
    return distinct(schemas.all(), "apiVersion", (each) => !kind || each.kind === kind);
  }
  const root = schemas.find(apiVersion, kind)?.root;
  if (!root) return path.length === 0 ? HEADER : [];
  const schema = path.reduce<Schema | undefined>((parent, key) => elementOf(fieldOf(parent, key)), root);
  if (!schema) return [];
  return isAtValue ? valuesOf(schema) : keysOf(schema);
}

function distinct(
  all: readonly KindSchema[],
  key: "kind" | "apiVersion",
  fits: (kind: KindSchema) => boolean,
): Suggestion[] {
  return [...new Set(all.filter(fits).map((each) => each[key]))].map((label) => ({ label }));
}

function elementOf(schema: Schema | undefined): Schema | undefined {
  return schema?.items ?? schema;
}

function keysOf(schema: Schema): Suggestion[] {
  const fields = new Map(schema.properties);
  if (schema.objectMeta) fields.set("metadata", schema.objectMeta);
  return [...fields].map(([label, { type, items }]) => ({
    label,
    detail: items ? `list of ${items.type}` : type,
    apply: type === "object" || type === "array" ? `${label}:` : `${label}: `,
  }));
}

function valuesOf({ type, source }: Schema): Suggestion[] {
  const values = source?.enum ?? (type === "boolean" ? [true, false] : []);
  return values.map((value) => ({ label: String(value) }));
}
