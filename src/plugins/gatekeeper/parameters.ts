import { compileValidator } from "../../kinds/custom/validator.ts";
import { FieldErrors } from "../../kube/field-errors.ts";
import { isObject, type Json } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { ResourceError } from "../../kube/resource-error.ts";
import { didYouMean } from "../../kube/suggest.ts";
import { decodeCustomObject } from "../../schema/decode/custom.ts";
import { dottedPath, Findings } from "../../schema/decode/findings.ts";
import { fromOpenApi } from "../../schema/from-open-api.ts";
import type { OpenApiSchema, Schema } from "../../schema/node.ts";
import { shapeFault } from "../../schema/schema-shape.ts";
import type { TemplateSpec } from "./spec.ts";

/** A constraint's parameters do not fit its template's schema. */
export class ParameterError extends ResourceError {}

/** What the CRD that Gatekeeper makes from a template does to a constraint's parameters. */
export class ParameterSchema {
  /** That of a constraint's `spec`, with only `parameters` in it. */
  readonly #spec: Schema;
  readonly #keepsUnknown: boolean;

  constructor(template: KubeObject, { openAPIV3Schema, legacySchema }: TemplateSpec["crd"]["spec"]["validation"]) {
    const schema = openAPIV3Schema ?? {};
    const fault = shapeFault(schema);
    if (fault)
      throw new ResourceError(template, `spec.crd.spec.validation.openAPIV3Schema${fault.path}`, fault.problem);
    this.#spec = fromOpenApi({ type: "object", properties: { parameters: schema as OpenApiSchema } });
    this.#keepsUnknown = !openAPIV3Schema || (legacySchema ?? !template.apiVersion.endsWith("/v1"));
  }

  /** With their defaults, or null if there are none. A misspelt one is an error: it would be a silent hole. */
  read(constraint: KubeObject, given: unknown): Json {
    const schema = this.#spec.properties?.get("parameters");
    const hasDefaults = [...(schema?.properties?.values() ?? [])].some((field) => field.default !== undefined);
    const parameters = (given ?? (hasDefaults ? {} : undefined)) as Json | undefined;
    const found = new Findings();
    const spec = decodeCustomObject(this.#spec, { parameters }, false, 0, found);

    const [unknown] = found.unknownFields;
    if (unknown && !this.#keepsUnknown) {
      throw new ParameterError(
        constraint,
        `spec.${unknown.path}`,
        `the template has no such parameter${didYouMean(unknown.suggestion)}`,
      );
    }
    const errors = new FieldErrors();
    for (const { path, report } of compileValidator(this.#spec)(spec)) report(errors, dottedPath(["spec", ...path]));
    const [cause] = errors.causes;
    if (cause) throw new ParameterError(constraint, cause.field ?? "spec.parameters", cause.message);
    return (unknown ? withUndeclared(spec.parameters, parameters) : spec.parameters) ?? null;
  }
}

/** Puts back what decoding pruned. */
function withUndeclared(decoded: Json | undefined, given: Json | undefined): Json | undefined {
  if (Array.isArray(decoded) && Array.isArray(given)) {
    return decoded.map((item, index) => withUndeclared(item, given[index]) ?? null);
  }
  if (!isObject(decoded) || !isObject(given)) return decoded;
  const declared = Object.entries(decoded).map(([key, value]) => [key, withUndeclared(value, given[key])]);
  return { ...given, ...Object.fromEntries(declared) };
}
