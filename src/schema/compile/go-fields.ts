import type { Json } from "../../kube/json.ts";
import type { SchemaType } from "../node.ts";
import type { SchemaPack } from "../pack.ts";
import { nodesOf } from "../unpack.ts";

/** What becomes of a field that is empty or absent. It depends on the Go type, of which OpenAPI shows only traces. */
export type Holding =
  /** A value with `omitempty`: "", 0, false and empty lists and maps vanish. */
  | "omitted"
  /** A pointer with `omitempty`: what was sent stays, and nothing is added. */
  | "pointer"
  /** A pointer without `omitempty`: written as null when absent. */
  | "nullPointer"
  /** A value without `omitempty`, or a struct: written as its zero value when absent. */
  | "written";

/** What Go's source says of a field. */
export interface FieldFacts {
  readonly holding: Holding;
  /** As in `GoStruct.numbers`. */
  readonly number: string;
  /** That of a list's key, which Swagger 2 leaves out. */
  readonly default?: Json;
}

/** `owner` is a name such as `io.k8s.api.core.v1.Container`. */
export type FactsOf = (owner: string, name: string) => FieldFacts | undefined;

/** The facts that a pack kept from the source. */
export function factsIn(pack: SchemaPack): FactsOf {
  const nodes = nodesOf(pack);
  const structs = new Map(nodes.map((node) => [node.struct?.name, node]));
  return (owner, name) => {
    const { properties = {}, struct, zeroes, nulls } = structs.get(owner) ?? {};
    const field = nodes[properties[name] ?? -1];
    if (!field) return undefined;
    const number = struct?.numbers?.split(",")[Object.keys(properties).indexOf(name)] ?? "";
    const whenEmpty = field.omitsEmpty ? "omitted" : "pointer";
    const holding = zeroes?.includes(name) ? "written" : nulls?.includes(name) ? "nullPointer" : whenEmpty;
    return { holding, number, default: field.default };
  };
}

interface Traces {
  readonly owner: string;
  readonly type: SchemaType;
  readonly isStruct: boolean;
  readonly isRequired: boolean;
  readonly hasDefault: boolean;
}

/** For a field that no pack knows, Kubernetes' API conventions: an optional number or boolean is a pointer. */
export function guessHolding({ owner, type, isStruct, isRequired, hasDefault }: Traces): Holding {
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
