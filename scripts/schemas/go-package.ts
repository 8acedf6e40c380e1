import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The `// +name=value` comments above a declaration. A name may repeat. */
export type Markers = ReadonlyMap<string, readonly string[]>;

export interface GoStructField {
  /** As written, with each named type qualified by its import path: `[]k8s.io/api/core/v1.Container`. */
  readonly type: string;
  readonly tags: Readonly<Record<string, string>>;
  readonly markers: Markers;
}

export interface GoType {
  /** Such as `k8s.io/api/core/v1.Pod`. */
  readonly id: string;
  readonly markers: Markers;
  readonly fields?: GoStructField[];
  /** What a type that is no struct stands for. */
  readonly underlying?: string;
  /** Declared with `=`, so that it is no type of its own. */
  readonly isAlias?: boolean;
}

const PREDECLARED = /^(?:string|bool|byte|u?int(?:32|64)?|float64)$/;

/** The types of a Go package. It reads them a line at a time, as gofmt lays them out. */
export function readPackage(root: string, path: string): GoType[] {
  const files = readdirSync(join(root, path)).filter((file) => /^(?!generated|zz_).*(?<!_test)\.go$/.test(file));
  return files.flatMap((file) => readTypes(readFileSync(join(root, path, file), "utf8"), path));
}

function readTypes(source: string, path: string): GoType[] {
  const qualify = qualifier(source, path);
  const types: GoType[] = [];
  let markers = new Map<string, string[]>();
  let fields: GoStructField[] | undefined;

  for (const line of source.split("\n")) {
    const [, marker, value = ""] = /^\s*\/\/ ?\+([\w:-]+)(?:=(.*?))?\s*$/.exec(line) ?? [];
    if (marker) markers.set(marker, [...(markers.get(marker) ?? []), value]);
    // A type's markers may stand a blank line above its comment.
    if (/^\s*\/\//.test(line) || (line.trim() === "" && !fields)) continue;

    const [, name, equals, declared] = /^type (\w+) (= )?(\S+)/.exec(line) ?? [];
    const [, type, tags = ""] = /^\t(?:\w+\s+)?(\S+)\s+`(.*)`/.exec(line) ?? [];
    if (declared?.startsWith("struct")) {
      types.push({ id: `${path}.${name}`, markers, fields: [] });
      fields = line.endsWith("}") ? undefined : types.at(-1)?.fields;
    } else if (declared) {
      types.push({ id: `${path}.${name}`, markers, underlying: qualify(declared), isAlias: Boolean(equals) });
    } else if (fields && type) {
      const pairs = [...tags.matchAll(/(\w+):"([^"]*)"/g)].map(([, key, text]) => [key, text]);
      fields.push({ type: qualify(type), tags: Object.fromEntries(pairs), markers });
    } else if (line === "}") {
      fields = undefined;
    }
    markers = new Map();
  }
  return types;
}

function qualifier(source: string, ownPath: string): (type: string) => string {
  const imports = [...source.matchAll(/^(?:\t|import )(?:(\w+) )?"([\w./-]+)"$/gm)];
  const paths = new Map(imports.map(([, alias, path = ""]) => [alias ?? path.split("/").at(-1), path]));
  return (type) =>
    type.replace(/(?:(\w+)\.)?(\w+)$/, (whole, alias, name) =>
      PREDECLARED.test(whole) ? whole : `${alias ? paths.get(alias) : ownPath}.${name}`,
    );
}
