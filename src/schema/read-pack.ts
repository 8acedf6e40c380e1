import { isObject, type Json, type JsonObject } from "../kube/json.ts";
import { type FormatOnePack, fromFormatOne } from "./format-one.ts";
import { PACK_FORMAT, type SchemaPack } from "./pack.ts";
import { entriesOf } from "./unpack.ts";

const REMEDY = 'import one such as "postern/schemas/1.34", or compile one with `postern schemas`';

// Clusters that are given one pack must get one back, to share what is unpacked from it.
const migrated = new WeakMap<FormatOnePack, SchemaPack>();

/** A pack of any format so far, in today's. It throws on anything else. */
export function readPack(value: unknown): SchemaPack {
  if (!isObject(value) || typeof value.format !== "number") throw new Error(`this is not a schema pack: ${REMEDY}`);
  if (value.format !== 1 && value.format !== PACK_FORMAT) {
    throw new Error(
      `the schema pack has format ${value.format}, and this release of Postern reads formats up to ${PACK_FORMAT}: ` +
        "upgrade Postern, or compile the pack again with `postern schemas`",
    );
  }
  if (!isWhole(value)) throw new Error(`the schema pack is damaged: ${REMEDY}`);
  const pack = value as unknown as SchemaPack | FormatOnePack;
  if (pack.format !== 1) return pack;
  if (!migrated.has(pack)) migrated.set(pack, fromFormatOne(pack));
  return migrated.get(pack) as SchemaPack;
}

function isWhole({ format, kubernetesVersion, kinds, nodes, meta, objectMeta, definitions = [] }: JsonObject): boolean {
  const isText = format !== 1 && typeof nodes === "string";
  if (typeof kubernetesVersion !== "string" || !Array.isArray(kinds)) return false;
  if (!isText && !(Array.isArray(nodes) && nodes.every(isObject))) return false;
  const { length } = entriesOf(nodes as Json[] | string);
  const isNode = (index: unknown): boolean => typeof index === "number" && index < length;
  const isKind = (kind: Json): boolean =>
    isObject(kind) &&
    typeof kind.apiVersion === "string" &&
    isNode(kind.node) &&
    Array.isArray(kind.subResources ?? []);
  const hasMeta = isNode(format === 1 ? objectMeta : isObject(meta) && meta.ObjectMeta);
  return hasMeta && kinds.every(isKind) && Array.isArray(definitions);
}
