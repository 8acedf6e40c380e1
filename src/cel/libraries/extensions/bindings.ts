import { type Library, macros } from "../library.ts";

/** `cel.bind(name, value, body)`. */
export function bindingLibrary(): Library {
  return macros(1, ["cel.bind"]);
}
