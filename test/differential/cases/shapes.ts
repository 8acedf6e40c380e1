import { isObject } from "../../../src/kube/json.ts";

/** A node of the server's own OpenAPI. The packs are under test, so they do not guide the variations. */
export interface Shape {
  /** One of JSON Schema's, or map, quantity, int-or-string, bytes or time. */
  type: string;
  choices?: string[];
  required?: string[];
  fields?: Record<string, Shape>;
  item?: Shape;
}

const SCALARS = { "int-or-string": "int-or-string", byte: "bytes", "date-time": "time" };

/** The shape of one kind in an OpenAPI 3 document. */
export function shapeOfKind(document, apiVersion: string, kind: string): Shape {
  const { schemas } = document.components;
  const shapes = new Map<string, Shape>();

  function convert(node, shape: Partial<Shape> = {}): Shape {
    const name = (node.allOf?.[0] ?? node).$ref?.split("/").pop();
    if (name?.endsWith(".Quantity")) return { type: "quantity" };
    if (name && !shapes.has(name)) convert(schemas[name], shapes.set(name, {} as Shape).get(name));
    if (name) return shapes.get(name);
    if (node["x-kubernetes-int-or-string"]) return Object.assign(shape, { type: "int-or-string" });
    if (node.items) return Object.assign(shape, { type: "array", item: convert(node.items) });
    if (node.additionalProperties) {
      return Object.assign(shape, { type: "map", item: convert(node.additionalProperties) });
    }
    const fields = Object.entries(node.properties ?? {}).map(([field, child]) => [field, convert(child)]);
    const type = SCALARS[node.format] ?? node.type ?? "object";
    return Object.assign(shape, {
      type,
      choices: node.enum,
      required: node.required,
      fields: Object.fromEntries(fields),
    });
  }

  const isKind = (each) => each.kind === kind && [each.group, each.version].filter(Boolean).join("/") === apiVersion;
  return convert(Object.values(schemas).find((schema) => schema["x-kubernetes-group-version-kind"]?.some(isKind)));
}

export function childShape(shape: Shape | undefined, step: string | number): Shape | undefined {
  return shape?.item ?? (shape?.fields && Object.hasOwn(shape.fields, step) ? shape.fields[step] : undefined);
}

/** Drops the fields that an older server lacks, so that one seed serves every version. */
export function fitted(value, shape: Shape) {
  if (Array.isArray(value)) return shape.item ? value.map((item) => fitted(item, shape.item)) : value;
  if (!isObject(value) || !(shape.item || Object.keys(shape.fields ?? {}).length)) return value;
  const known = Object.entries(value).filter(([key]) => childShape(shape, key));
  return Object.fromEntries(known.map(([key, item]) => [key, fitted(item, childShape(shape, key))]));
}
