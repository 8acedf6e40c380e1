import { Bytes } from "../../values/bytes.ts";
import { allocate } from "../../values/meter.ts";
import type { Library } from "../library.ts";
import { reading } from "../standard/conversions.ts";

/** CEL's extension for base64, which Kubernetes does not enable. */
export function encoderLibrary(): Library {
  return {
    "base64.encode(bytes): string": ({ octets }: Bytes) => {
      allocate(Math.ceil((4 * octets.length) / 3));
      return btoa(octets);
    },
    "base64.decode(string): bytes": reading("base64", decode),
  };
}

/** Padding may be missing. Go passes over line breaks, but over no other white space. */
function decode(text: string): Bytes | undefined {
  try {
    return /[ \t\f]/.test(text) ? undefined : new Bytes(atob(text));
  } catch {
    return undefined;
  }
}
