import type { Libraries } from "./libraries/libraries.ts";
import type { Program } from "./program.ts";
import { DYN, named, objectType, STRING, type Type } from "./types.ts";

/** What an expression may refer to. */
export interface CelEnvironment {
  readonly libraries: Libraries;
  /** The variables that an Evaluation binds. A name may have a dot. */
  readonly declared: ReadonlyMap<string, Type>;
  /** The fields of `variables`, which is unknown without this. */
  readonly composed?: ReadonlyMap<string, Program>;
  /** Allows `Object{...}` and `JSONPatch{...}`. */
  readonly isMutation?: boolean;
  /** Allows `[1, 'a']`, which the API server refuses. */
  readonly allowsMixedLiterals?: boolean;
}

export const COMPOSED = "variables";

export function composedType(composed: ReadonlyMap<string, Program>): Type {
  const get = (name: string): Type | undefined => {
    const program = composed.get(name);
    return program && passedOn(program.type);
  };
  return { name: "Variables", params: [], fields: { get, keys: () => composed.keys() } };
}

/** Of a composed variable's type, the server keeps only lists, maps and CEL's own scalars. */
function passedOn({ name, params }: Type): Type {
  const isKept = /^(?:bool|bytes|double|duration|int|list|map|null|string|timestamp|uint)$/.test(name);
  return isKept ? named(name, ...params.map(passedOn)) : DYN;
}

/** The type that `name{...}` builds. */
export function structType(name: string): Type | undefined {
  if (name === "JSONPatch") return objectType(name, { op: STRING, path: STRING, from: STRING, value: DYN });
  if (name !== "Object" && !name.startsWith("Object.")) return undefined;
  return { name, params: [], fields: { get: () => DYN, keys: () => [] } };
}
