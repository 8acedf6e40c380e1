import type { SchemaType } from "../node.ts";
import { GO_EXCEPTIONS } from "./go-exceptions.ts";

/** What becomes of a field that is empty or absent. It depends on the Go type, of which OpenAPI shows only traces. */
export type Holding = keyof typeof GO_EXCEPTIONS;

export interface GoField {
  /** Such as `io.k8s.api.core.v1.Container`. */
  readonly owner: string;
  readonly name: string;
  readonly type: SchemaType;
  readonly isStruct: boolean;
  readonly isRequired: boolean;
  readonly hasDefault: boolean;
}

/** Gives the function that tells how a server of this minor version holds a field. */
export function goHoldings(minor: number): (field: GoField) => Holding {
  const exceptions = new Map<string, Holding>();
  for (const [holding, entries] of Object.entries(GO_EXCEPTIONS)) {
    for (const entry of entries.trim().split(/\s+/)) {
      const [owner, names = ""] = entry.split(":");
      for (const name of names.split(",")) exceptions.set(`${owner}:${name}`, holding as Holding);
    }
  }
  if (minor < 34) exceptions.set("ObjectMeta:creationTimestamp", "written");
  if (minor < 34) exceptions.set("DeviceRequestAllocationResult:adminAccess", "nullPointer");
  if (minor < 33) exceptions.set("AllocatedDeviceStatus:data", "written");
  if (minor < 32) exceptions.set("DeviceRequest:adminAccess", "omitted");

  return (field) => {
    const steps = `${field.owner}:${field.name}`.split(".");
    return exceptions.get(steps.slice(-3).join(".")) ?? exceptions.get(steps.at(-1) as string) ?? guess(field);
  };
}

/** Kubernetes' API conventions, which newer fields follow: an optional number or boolean is a pointer. */
function guess({ owner, type, isStruct, isRequired, hasDefault }: GoField): Holding {
  // The generator gives a default to whatever is always written.
  if (isStruct) return hasDefault ? "written" : isRequired ? "nullPointer" : "pointer";
  switch (type) {
    case "array":
    case "object":
    case "bytes":
      return isRequired ? "written" : "omitted";
    case "string":
      return isRequired && hasDefault ? "written" : "omitted";
    case "integer":
    case "number":
    case "boolean":
      return isRequired && hasDefault ? "written" : "pointer";
    default:
      return isRequired || (type === "time" && owner.endsWith("Condition")) ? "written" : "pointer";
  }
}
