import { FieldWalk } from "../../kube/field-errors.ts";
import type { Gates } from "../../release/gates.ts";
import { formatCheck, nameFormatCheck } from "../../schema/formats/formats.ts";
import type { Advice } from "../advice/advice.ts";
import { isRepeat } from "../checks/values.ts";
import type { Write } from "../strategy.ts";
import { branchesOf, type Crd, type Node, partsOf } from "./types.ts";

const NUMBER_FORMATS = new Map([
  ["integer", ["int32", "int64"]],
  ["number", ["float", "double"]],
]);

/** Warns once of each format that the server will not enforce, unless the old CRD already had it. */
export function warnOfFormats(crd: Crd, advice: Advice, { old, server }: Write<Crd>): void {
  if (!server.gates.warnsOfUnknownFormats) return;
  const named = new Set<string>();
  if (old) eachUnknownFormat(old, new FieldWalk(), server.gates, (format) => named.add(format));
  eachUnknownFormat(crd, advice, server.gates, (format) => {
    if (!isRepeat(named, format)) {
      advice.warn("format", `unrecognized format ${JSON.stringify(format)}: it checks nothing`);
    }
  });
}

function eachUnknownFormat({ spec }: Crd, walk: FieldWalk, gates: Gates, found: (format: string) => void): void {
  const visit = (node: Node): void => {
    const isLookedAt = node.type === "string" || gates.checksNumberFormats;
    if (node.format && isLookedAt && !isKnown(gates, node.format, node.type)) found(node.format);
    for (const [step, child] of [...partsOf(node), ...branchesOf(node)]) walk.at(step, child, visit);
  };
  walk.each("spec.versions", spec.versions, ({ schema }) =>
    walk.at("schema.openAPIV3Schema", schema?.openAPIV3Schema as Node | undefined, visit),
  );
}

function isKnown(gates: Gates, format: string, type = "string"): boolean {
  if (type !== "string") return NUMBER_FORMATS.get(type)?.includes(format) ?? false;
  return Boolean(formatCheck(format) || (gates.checksNameFormats && nameFormatCheck(format)));
}
