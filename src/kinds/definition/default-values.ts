import { FieldErrors } from "../../kube/field-errors.ts";
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import { describeCause } from "../../kube/status.ts";
import { diff } from "../../patch/diff.ts";
import { decodeStruct } from "../../schema/decode/built-in.ts";
import { dottedPath, Findings } from "../../schema/decode/findings.ts";
import { pruned } from "../../schema/decode/prune.ts";
import { formatCheck } from "../../schema/formats/formats.ts";
import { fromOpenApi } from "../../schema/from-open-api.ts";
import type { OpenApiSchema, Schema } from "../../schema/node.ts";
import { type Check, selectiveWalk } from "../../schema/select.ts";
import { checkEmbeddedResource } from "../custom/embedded.ts";
import { compileValidator } from "../custom/validator.ts";

const HEADER = ["apiVersion", "kind", "metadata"];

/** For a place in a resource's `apiVersion`, `kind` or `metadata`: the smallest resource that has `value` there. */
type Surround = (value: Json) => JsonObject;

/** Checks each default against its own schema. The server does not look below `additionalProperties`. */
export function checkDefaults(root: OpenApiSchema, objectMeta: Schema, errors: FieldErrors): void {
  const checkResource = resourceCheck(objectMeta);

  function checkDefault(schema: Schema, value: Json, surround: Surround | undefined): void {
    for (const { path } of surround ? [] : diff({ default: value }, { default: pruned(schema, value) })) {
      errors.invalid("", undefined, `sets ${path.slice(1)}, which the schema lacks`);
    }
    const start = errors.causes.length;
    if (surround) checkAsOne(surround(value), checkResource, errors);
    else selectiveWalk(schema, (node) => node.objectMeta && checkResource)?.(value, errors);
    if (errors.causes.length === start) checkConstraints(schema, value, errors);
  }

  function visit(schema: Schema, surround: Surround | undefined): void {
    errors.at("default", schema.default, (value) => checkDefault(schema, value, surround));
    errors.at("items", schema.items, (items) => visit(items, surround && ((value) => surround([value]))));
    for (const [name, field] of schema.properties ?? []) {
      const isHeader = schema.objectMeta && HEADER.includes(name);
      const outer = isHeader ? withType : surround;
      errors.at(`properties[${name}]`, field, () => visit(field, outer && ((value) => outer({ [name]: value }))));
    }
  }

  visit(fromOpenApi(asForDefaults(root), objectMeta, true), undefined);
}

/** For a default, the server gives an int-or-string no type, and takes an unknown format for one that any text has. */
function asForDefaults(node: OpenApiSchema): OpenApiSchema {
  const { properties = {}, items, additionalProperties: values, not } = node;
  return {
    ...node,
    "x-kubernetes-int-or-string": false,
    format: node.format && (formatCheck(node.format) ? node.format : "password"),
    properties: Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, asForDefaults(field)])),
    items: items && asForDefaults(items),
    additionalProperties: typeof values === "object" ? asForDefaults(values) : values,
    allOf: node.allOf?.map(asForDefaults),
    anyOf: node.anyOf?.map(asForDefaults),
    oneOf: node.oneOf?.map(asForDefaults),
    not: not && asForDefaults(not),
  };
}

function withType(fields: Json): JsonObject {
  return { apiVersion: "v1", kind: "Resource", ...(fields as JsonObject) };
}

/** Unlike an object, a default has not been decoded, so its metadata may hold anything. */
function resourceCheck(objectMeta: Schema): Check {
  return (resource, errors) => {
    if (!isObject(resource)) return;
    const given = resource.metadata ?? {};
    const found = new Findings();
    const metadata = isObject(given) ? decodeStruct(objectMeta, given, 0, found) : found.mistyped(0, objectMeta, given);
    if (found.typeErrors.length === 0) checkEmbeddedResource({ ...resource, metadata }, errors);
    else errors.invalid("metadata", undefined, found.typeErrors.map(describeCause).join(", "));
  };
}

function checkAsOne(value: Json, check: Check, errors: FieldErrors): void {
  const inner = new FieldErrors();
  check(value, inner);
  if (inner.causes.length > 0) errors.invalid("", undefined, inner.causes.map(describeCause).join(", "));
}

function checkConstraints(schema: Schema, value: Json, errors: FieldErrors): void {
  const { type } = schema.source ?? {};
  if (type && schema.type === "any") errors.typeInvalid("", undefined, `no value is of the type "${type}"`);
  const base = errors.path();
  const faults = new FieldErrors();
  for (const { path, report } of compileValidator(schema)(value)) {
    report(faults, path.length > 0 ? `${base}.${dottedPath(path)}` : base);
  }
  for (const cause of faults.causes) errors.causes.push({ field: base, ...cause });
}
