import { apiVersionOf } from "../../kube/objects.ts";
import type { OpenApiSchema } from "../node.ts";
import type { NamedType, OpenApiDocument } from "./served-kinds.ts";

/** A whole server's Swagger 2, as served at `/openapi/v2`. */
export interface SwaggerDocument extends Pick<OpenApiDocument, "paths"> {
  readonly definitions?: Readonly<Record<string, NamedType>>;
}

const ZEROES = new Map<unknown, OpenApiSchema["default"]>([
  ["string", ""],
  ["integer", 0],
  ["number", 0],
  ["boolean", false],
  [undefined, {}],
]);

/** As OpenAPI v3, whose defaults are the traces by which a Go struct is told from a CRD's type, and its fields read. */
export function fromSwagger({ paths, definitions = {} }: SwaggerDocument): OpenApiDocument {
  const schemas = Object.entries(definitions).map(([name, type]) => [
    name,
    isNamedAsCustom(name, type) ? type : withZeroes(type),
  ]);
  return { paths, components: { schemas: Object.fromEntries(schemas) } };
}

/** The server names a CRD's type after its group, backwards: `com.example.v1.Widget`. */
function isNamedAsCustom(name: string, type: NamedType): boolean {
  return (type["x-kubernetes-group-version-kind"] ?? []).some(({ group, version, kind }) => {
    const backwards = group.split(".").reverse().join(".");
    return name === `${apiVersionOf({ group: backwards, version }).replace("/", ".")}.${kind}`;
  });
}

function withZeroes(type: NamedType): NamedType {
  if (!type.properties) return type;
  const fields = Object.entries(type.properties).map(([name, field]) => {
    const isAlwaysWritten = name === "metadata" || type.required?.includes(name);
    return [name, isAlwaysWritten ? { default: ZEROES.get(field.type), ...field } : field];
  });
  return { ...type, properties: Object.fromEntries(fields) };
}
