/** What the checker knows of a value before there is one. */
export interface Type {
  /** As `typeName` gives it, or `dyn`, or `?` for a type that is still being inferred. */
  readonly name: string;
  readonly params: readonly Type[];
  /** Present on an object type. */
  readonly fields?: Fields;
}

export interface Fields {
  get(name: string): Type | undefined;
  keys(): Iterable<string>;
}

export function named(name: string, ...params: Type[]): Type {
  return { name, params };
}

export const DYN = named("dyn");
export const BOOL = named("bool");
export const INT = named("int");
export const STRING = named("string");

export function objectType(name: string, fields: { readonly [name: string]: Type }): Type {
  return { name, params: [], fields: new Map(Object.entries(fields)) };
}

/** Reads a type such as `map(string, list(A))`. */
export function parseType(text: string): Type {
  const open = text.indexOf("(");
  return open < 0 ? named(text) : named(text.slice(0, open), ...parseTypes(text.slice(open + 1, -1)));
}

/** Reads types between commas. */
export function parseTypes(text: string): Type[] {
  const types: Type[] = [];
  for (let start = 0, at = 0, depth = 0; text && at <= text.length; at++) {
    if (text[at] === "(") depth++;
    else if (text[at] === ")") depth--;
    else if (at === text.length || (depth === 0 && text[at] === ",")) {
      types.push(parseType(text.slice(start, at).trim()));
      start = at + 1;
    }
  }
  return types;
}

export function describe({ name, params }: Type): string {
  return params.length > 0 ? `${name}(${params.map(describe).join(", ")})` : name;
}

/** The names of types in an expression, and the `typeName` of each. */
export const TYPE_NAMES: ReadonlyMap<string, string> = new Map([
  ...["bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"].map((name) => [name, name] as const),
  ["null_type", "null"],
  ["optional_type", "optional"],
  ["google.protobuf.Duration", "duration"],
  ["google.protobuf.Timestamp", "timestamp"],
  ["net.IP", "IP"],
  ["net.CIDR", "CIDR"],
]);
