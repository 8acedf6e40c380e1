import type { FieldErrors } from "../../kube/field-errors.ts";
import { fromOpenApi } from "../../schema/from-open-api.ts";
import type { Schema } from "../../schema/node.ts";
import type { ExpressionWrite } from "../checks/expressions.ts";
import { checkRulesOnDefaults } from "../custom/rules/check.ts";
import { checkRuleDefinitions } from "../custom/rules/definitions.ts";
import { checkDefaults } from "./default-values.ts";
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

/** A keyword that was sent empty, under the path `sentAt`, counts too. */
export function checkBesideStatus(root: Node, sentAt: string, errors: FieldErrors): void {
  const keyword = NOT_BESIDE_STATUS.find(
    (name) => root[name] !== undefined || errors.isSentEmptyAt(`${sentAt}.${name}`),
  );
  if (root.type && root.type !== "object") errors.invalid("type", root.type, 'expected "object" at the root');
  else if (keyword) errors.invalid("", undefined, `with a status subresource, the root cannot have ${keyword}`);
}

/** Checks a version's `openAPIV3Schema`. As on the server, each stage runs only if those that it relies on passed. */
export function checkRootSchema(root: Node, objectMeta: Schema, write: ExpressionWrite, errors: FieldErrors): void {
  const start = errors.causes.length;
  if (root.nullable) errors.forbidden("nullable", "the whole object cannot be null");

  const isSupported = !hasUnsupportedKeyword(root);
  const schema = isSupported ? fromOpenApi(root, objectMeta, true) : undefined;
  const beforeStructure = errors.causes.length;
  if (schema) checkStructure(root, errors);
  if (schema && errors.causes.length === beforeStructure) checkDefaults(root, objectMeta, errors);
  if (schema && errors.causes.length === beforeStructure) checkRulesOnDefaults(schema, errors);
  const isSound = errors.causes.length === beforeStructure;
  checkKeywords(root, errors);
  if (schema) checkRuleDefinitions(schema, isSound ? "cost" : "wording", errors, write);
  if (!isSupported && errors.causes.length === start) errors.invalid("", undefined, "a CRD cannot use $schema");
}
