import { getKey, isObject, type Json } from "../../kube/json.ts";

/** Gives the values that one step of a path leads to. */
type Step = (value: Json) => Json[];

const FIELD = /^\.((?:\\.|[^\s.,[\]$@{}\\])*)/;
const FILTER = /^\[\?\(\s*@([^!<>=]*?)\s*(?:(==|!=|<=|>=|<|>)\s*("[^"]*"|'[^']*'|[^\s)]+)\s*)?\)\]/;
const QUOTED = /^\['([^']*)'\]/;
const SLICE = /^\[(?:\*|(-?\d*)(:(-?\d*))?)\]/;

/** The JSONPath of a CRD's printer column, as a function to the first value that it finds. A bad path finds none. */
export function compileJsonPath(path: string): (root: Json) => Json | undefined {
  const steps: Step[] = [];
  for (let rest = path; rest; ) {
    const [length, step] = readStep(rest) ?? [];
    if (!step) return () => undefined;
    steps.push(step);
    rest = rest.slice(length);
  }
  // A set, or each `..` would multiply what the one before it found.
  return (root) => steps.reduce<Json[]>((values, step) => [...new Set(values.flatMap(step))], [root])[0];
}

function readStep(text: string): [length: number, step: Step] | undefined {
  if (text.startsWith("..")) return [1, descendants];
  const field = FIELD.exec(text) ?? QUOTED.exec(text);
  if (field)
    return [field[0].length, field[1] === "*" ? children : fieldStep((field[1] as string).replace(/\\(.)/g, "$1"))];

  const filter = FILTER.exec(text);
  if (filter) {
    const [whole, path = "", operator, operand = ""] = filter;
    const read = compileJsonPath(path);
    return [
      whole.length,
      (value) => (Array.isArray(value) ? value.filter((item) => holds(read(item), operator, operand)) : []),
    ];
  }

  const slice = SLICE.exec(text);
  if (!slice) return undefined;
  const [whole, start, colon, end] = slice;
  const isIndex = start && !colon;
  const last = isIndex ? Number(start) + 1 || undefined : end ? Number(end) : undefined;
  return [whole.length, (value) => (Array.isArray(value) ? value.slice(Number(start ?? 0), last) : [])];
}

function fieldStep(name: string): Step {
  return (value) => {
    const found = name === "" ? value : isObject(value) ? getKey(value, name) : undefined;
    return found === undefined ? [] : [found];
  };
}

function children(value: Json): Json[] {
  return typeof value === "object" && value !== null ? (Object.values(value) as Json[]) : [];
}

function descendants(value: Json): Json[] {
  return [value, ...children(value).flatMap(descendants)];
}

function holds(value: Json | undefined, operator: string | undefined, operand: string): boolean {
  if (value === undefined || !operator) return value !== undefined;
  const other = literalOf(operand);
  if (value === null || typeof value !== typeof other) return false;
  if (value === other) return operator.endsWith("=") && operator !== "!=";
  return operator === "!=" || operator.startsWith(value < other ? "<" : ">");
}

function literalOf(text: string): string | boolean | number {
  if (/^["']/.test(text)) return text.slice(1, -1);
  return text === "true" || text === "false" ? text === "true" : Number(text);
}
