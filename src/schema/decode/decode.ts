import type { JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Decoded, KindSchema } from "../schemas.ts";
import { decodeStruct } from "./built-in.ts";
import { decodeCustomObject } from "./custom.ts";
import { Findings } from "./findings.ts";

/** Reads an object as the API server does, into a copy. A custom resource is pruned and defaulted as well. */
export function decode({ custom, root }: KindSchema, input: JsonObject): Decoded<KubeObject> {
  const found = new Findings();
  const object = custom
    ? decodeCustomObject(root, input, root.preservesUnknown, 0, found)
    : decodeStruct(root, input, 0, found);
  object.metadata ??= {};
  return { object: object as KubeObject, typeErrors: found.typeErrors, unknownFields: found.unknownFields };
}
