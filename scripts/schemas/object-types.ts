import type { PackedNode, SchemaPack } from "../../src/schema/pack.ts";
import { nodesOf } from "../../src/schema/unpack.ts";

const SCALARS: Readonly<Record<string, string>> = {
  string: "string",
  bytes: "string",
  time: "string",
  "micro-time": "string",
  quantity: "string",
  integer: "number",
  number: "number",
  boolean: "boolean",
  "int-or-string": "number | string",
};

/** TypeScript for the stable APIs of the last pack: the lines of each file, by a name such as `core-v1`. */
export function objectTypes(packs: readonly SchemaPack[]): Map<string, string[]> {
  const newest = packs.at(-1) as SchemaPack;
  const nodes = nodesOf(newest);
  const history = packs.map(structsOf);
  const structs = history.at(-1) as Structs;
  const stable = stableStructs(nodes);
  const files = new Map<string, string[]>();

  for (const file of new Set(stable.map(fileOf))) {
    const imported = new Set<string>();
    const typeOf = (index: number): string => {
      const { type, struct, items, values, whenObject } = nodes[index] as PackedNode;
      if (struct) {
        if (fileOf(struct.name) === file) return shortName(struct.name);
        imported.add(fileOf(struct.name));
        return `${aliasOf(fileOf(struct.name))}.${shortName(struct.name)}`;
      }
      if (whenObject !== undefined) return `${typeOf(whenObject)} | ${items === undefined ? "boolean" : listOf(items)}`;
      if (items !== undefined) return listOf(items);
      return values === undefined ? (SCALARS[type] ?? "unknown") : `{ [key: string]: ${typeOf(values)} }`;
    };
    const listOf = (items: number): string =>
      typeOf(items).includes("|") ? `(${typeOf(items)})[]` : `${typeOf(items)}[]`;

    const declare = (name: string): string[] => {
      const { properties = {} } = structs.get(name) as PackedNode;
      const kind = newest.kinds.find(({ node }) => nodes[node]?.struct?.name === name);
      const fields = Object.entries(properties).map(([field, index]) => {
        const key = /^[\w$]+$/.test(field) ? field : `"${field}"`;
        const type = kind && (field === "apiVersion" || field === "kind") ? `"${kind[field]}"` : typeOf(index);
        return `  ${key}${isRequired(history, name, field) ? "" : "?"}: ${type};`;
      });
      return [`export interface ${shortName(name)} {`, ...fields, "}"];
    };
    const declarations = stable.filter((name) => fileOf(name) === file).flatMap(declare);
    const imports = [...imported].sort().map((other) => `import type * as ${aliasOf(other)} from "./${other}.ts";`);
    files.set(file, [...imports, "", ...declarations]);
  }
  return files;
}

/** With whatever they refer to: a Job has a field of an alpha type. */
function stableStructs(nodes: readonly PackedNode[]): string[] {
  const reached = new Set(nodes.filter(({ struct }) => /\.v\d+\.\w+$/.test(struct?.name ?? "")));
  for (const { properties = {}, items = [], values = [] } of reached) {
    for (const index of Object.values(properties).concat(items, values)) reached.add(nodes[index] as PackedNode);
  }
  return [...new Set([...reached].flatMap(({ struct }) => struct?.name ?? []))].sort();
}

type Structs = ReadonlyMap<string, PackedNode>;

function structsOf(pack: SchemaPack): Structs {
  return new Map(nodesOf(pack).flatMap((node) => (node.struct ? [[node.struct.name, node] as const] : [])));
}

/** Releases change their mind about this, which would break users' programs. So the first word holds while it is true. */
function isRequired(history: readonly Structs[], name: string, field: string): boolean {
  const versions = history
    .map((structs) => structs.get(name))
    .filter((node) => node?.properties?.[field] !== undefined);
  const [first, last] = [versions[0], versions.at(-1)];
  const isStillThere = last?.struct?.required?.includes(field) || last?.zeroes?.includes(field);
  return Boolean(first?.struct?.required?.includes(field) && isStillThere);
}

const fileOf = (name: string): string => name.split(".").slice(-3, -1).join("-");
const shortName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
const aliasOf = (file: string): string => file.replace("-v", "V");
