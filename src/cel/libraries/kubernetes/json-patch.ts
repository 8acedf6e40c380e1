import { scanning } from "../../values/meter.ts";
import type { Library } from "../library.ts";

export function jsonPatchLibrary(): Library {
  return {
    "jsonpatch.escapeKey(string): string": {
      run: (key: string) => key.replaceAll("~", "~0").replaceAll("/", "~1"),
      cost: scanning,
    },
  };
}
