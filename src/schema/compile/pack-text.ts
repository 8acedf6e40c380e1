import { stringifyJson } from "../../kube/json-text.ts";
import type { SchemaPack } from "../pack.ts";

/** A pack as JSON, with each kind, node and CRD on a line of its own. */
export function packText(pack: SchemaPack): string {
  const members = Object.entries(pack).map(([name, value]) => {
    const text = Array.isArray(value) ? `[\n${value.map(stringifyJson).join(",\n")}\n]` : stringifyJson(value);
    return `"${name}": ${text}`;
  });
  return `{\n${members.join(",\n")}\n}`;
}
