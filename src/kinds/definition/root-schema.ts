import { type FieldErrors, joinPath } from "../../kube/field-errors.ts";
import { fromOpenApi } from "../../schema/from-open-api.ts";
import { inspectPartial } from "../../schema/inspect.ts";
import { type Schema, schemaNode } from "../../schema/node.ts";
import { compileValidator } from "../custom/validator.ts";
import { checkKeywords, hasUnsupportedKeyword } from "./keywords.ts";
import { checkStructure } from "./structure.ts";
import type { Node } from "./types.ts";

/** The status subresource validates `status` alone, so nothing at the root may tie it to the other fields. */
const NOT_BESIDE_STATUS = [
  ...["id", "$schema", "$ref", "nullable", "default", "enum", "maxProperties", "minProperties", "allOf", "oneOf"],
  ...["anyOf", "not", "additionalProperties", "patternProperties", "dependencies", "additionalItems", "definitions"],
  ...["embedded-resource", "int-or-string", "list-map-keys", "list-type", "map-type"].map(
    (end) => `x-kubernetes-${end}`,
  ),
];

/** Checks a version's `openAPIV3Schema`. As on the server, each stage runs only if those that it relies on passed. */
export function checkRootSchema(root: Node, hasStatus: boolean, errors: FieldErrors): void {
  const start = errors.causes.length;
  if (hasStatus) checkBesideStatus(root, errors);
  if (root.nullable) errors.forbidden("nullable", "the whole object cannot be null");

  const isSupported = !hasUnsupportedKeyword(root);
  const beforeStructure = errors.causes.length;
  if (isSupported) checkStructure(root, errors);
  if (isSupported && errors.causes.length === beforeStructure) {
    checkDefaults(fromOpenApi(root, schemaNode("any"), true), errors);
  }
  checkKeywords(root, errors);
  if (!isSupported && errors.causes.length === start) errors.invalid("", undefined, "a CRD cannot use $schema");
}

function checkBesideStatus(root: Node, errors: FieldErrors): void {
  const keyword = NOT_BESIDE_STATUS.find((name) => root[name] !== undefined);
  if (root.type && root.type !== "object") errors.invalid("type", root.type, 'expected "object" at the root');
  else if (keyword) errors.invalid("", undefined, `with a status subresource, the root cannot have ${keyword}`);
}

/** The server does not look below `additionalProperties`. */
function checkDefaults(schema: Schema, errors: FieldErrors): void {
  if (schema.default !== undefined) {
    for (const { path } of inspectPartial(schema, schema.default).unknownFields) {
      errors.invalid("default", undefined, `sets ${path}, which the schema lacks`);
    }
    for (const { path, report } of compileValidator(schema)(schema.default)) {
      const first = errors.causes.length;
      report(errors, path.length > 0 ? `default.${joinPath(path)}` : "default");
      for (const cause of errors.causes.slice(first)) cause.field ??= errors.path("default");
    }
  }
  errors.at("items", schema.items, checkDefaults);
  for (const [name, field] of schema.properties ?? []) errors.at(`properties[${name}]`, field, checkDefaults);
}
