import { type Library, macros } from "../library.ts";

export function macroLibrary(): Library {
  return macros(1, ["all", "exists", "existsOne", "filter", "map", "optMap", "optFlatMap"]);
}

export function twoVariableMacroLibrary(): Library {
  return macros(2, ["all", "exists", "existsOne", "map", "transformMap", "transformMapEntry"]);
}
