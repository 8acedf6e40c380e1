import { TYPE_NAMES } from "../../types.ts";
import { Bytes } from "../../values/bytes.ts";
import { type AnyMap, isMap, mapGet, mapKeys } from "../../values/maps.ts";
import { allocate, descend, scanning } from "../../values/meter.ts";
import { formatDouble, numeric } from "../../values/numbers.ts";
import { compareText } from "../../values/text.ts";
import { CelError, isList, type List, TypeValue, typeName, type Value } from "../../values/value.ts";
import { type Library, ORDERED_TYPES } from "../library.ts";
import { fixedPoint, groupedFixedPoint, scientific } from "./decimal-text.ts";
import { escapeControls } from "./strings.ts";

const CLAUSE = /%(?:%|(?:\.(\d*))?(.?))/gsu;
const DEFAULT_PRECISION = 6;

/** The types that each verb takes. */
const VERBS = new Map([
  ["s", [...ORDERED_TYPES, "null", "type", "list", "map"]],
  ["d", ["int", "uint"]],
  ["o", ["int", "uint"]],
  ["b", ["int", "uint", "bool"]],
  ["x", ["int", "uint", "string", "bytes"]],
  ["X", ["int", "uint", "string", "bytes"]],
  ["f", ["double", "string"]],
  ["e", ["double", "string"]],
]);

export function textFormatLibrary(): Library {
  return { "(string).format(list(dyn)): string": { run: format, cost: scanning } };
}

/** What is wrong with a constant template for arguments of these types, if anything. */
export function formatProblem(template: string, types: readonly string[]): string | undefined {
  const clauses = [...template.matchAll(CLAUSE)].filter(([clause]) => clause !== "%%");
  const problems = clauses.map(([clause, digits, verb = ""], index) =>
    clauseProblem(clause, digits, verb, types[index]),
  );
  const excess = `the template has ${clauses.length} clauses for ${types.length} arguments`;
  return problems.find(Boolean) ?? (types.length > clauses.length ? excess : undefined);
}

function clauseProblem(
  clause: string,
  digits: string | undefined,
  verb: string,
  type: string | undefined,
): string | undefined {
  const types = VERBS.get(verb);
  if (!types || digits === "") return `unknown clause "${clause}": expected %s, %d, %f, %e, %b, %o, %x, %X or %%`;
  if (type === undefined) return `the template's ${clause} has no argument`;
  return type === "dyn" || types.includes(type) ? undefined : `${clause} cannot format a value of type ${type}`;
}

function format(template: string, args: List): Value {
  let index = 0;
  let length = template.length;
  let error: CelError | undefined;
  const text = template.replace(CLAUSE, (clause, digits: string | undefined, verb: string) => {
    if (clause === "%%" || error) return "%";
    const value = args[index++];
    const problem = clauseProblem(clause, digits, verb, value === undefined ? undefined : typeName(value));
    const piece = problem
      ? new CelError(problem)
      : formatClause(value as Value, verb, Number(digits ?? DEFAULT_PRECISION));
    if (piece instanceof CelError) error = piece;
    else allocate((length += piece.length), piece.length);
    return piece instanceof CelError ? "" : piece;
  });
  return error ?? text;
}

function formatClause(value: Value, verb: string, precision: number): string | CelError {
  if (verb === "s") return isList(value) || isMap(value) ? literal(value, 0) : plain(value);
  if (verb === "f" || verb === "e") {
    if (typeof value === "string" && !/^(?:NaN|-?Infinity)$/.test(value)) {
      return new CelError(`%${verb} cannot format text`);
    }
    allocate(precision);
    return (verb === "f" ? groupedFixedPoint : scientific)(Number(numeric(value) ?? value), precision);
  }
  const bytes = typeof value === "string" ? Bytes.of(value) : value;
  const digits =
    bytes instanceof Bytes
      ? bytes.octets.replace(/./gs, (octet) => octet.charCodeAt(0).toString(16).padStart(2, "0"))
      : (numeric(value) ?? Number(value)).toString({ d: 10, o: 8, b: 2 }[verb] ?? 16);
  return verb === "X" ? digits.toUpperCase() : digits;
}

function plain(value: Value): string | CelError {
  if (value instanceof Bytes) return value.text();
  if (value instanceof TypeValue) return fullName(value);
  if (!VERBS.get("s")?.includes(typeName(value))) {
    return new CelError(`%s cannot format a value of type ${typeName(value)}`);
  }
  return typeName(value) === "double" ? formatDouble(Number(numeric(value))) : String(numeric(value) ?? value);
}

function fullName({ name }: TypeValue): string {
  if (/^(?:URL|Quantity|Semver)$/.test(name)) return `kubernetes.${name}`;
  return [...TYPE_NAMES].find(([, short]) => short === name)?.[0] ?? name;
}

/** Inside a list or a map, a value is written much as an expression would spell it. */
function literal(value: Value, depth: number): string | CelError {
  const type = typeName(value);
  if (isList(value)) {
    descend(depth, 8 * value.length);
    return enclose(
      "[]",
      value.map((item) => literal(item, depth + 1)),
    );
  }
  if (type === "map") return mapLiteral(value as AnyMap, depth);
  const text = plain(value);
  if (text instanceof CelError) return text;
  allocate(text.length);
  if (type === "string" || type === "bytes") return `${type === "bytes" ? "b" : ""}"${quoted(text)}"`;
  if (type === "duration" || type === "timestamp") return `${type}("${text}")`;
  if (type !== "double") return text;
  const number = Number(numeric(value));
  return Number.isFinite(number) ? fixedPoint(number, DEFAULT_PRECISION) : `"${text}"`;
}

function mapLiteral(map: AnyMap, depth: number): string | CelError {
  const keys = mapKeys(map);
  descend(depth, 16 * keys.length);
  const entries: [key: string, value: string | CelError][] = [];
  for (const key of keys) {
    const text = /^(?:string|bool|u?int)$/.test(typeName(key)) && literal(key, depth);
    if (typeof text !== "string") return new CelError(`%s cannot format a key of type ${typeName(key)}`);
    entries.push([text, literal(mapGet(map, key) ?? null, depth + 1)]);
  }
  entries.sort(([a], [b]) => compareText(a, b));
  return enclose(
    "{}",
    entries.map(([key, value]) => (typeof value === "string" ? `${key}:${value}` : value)),
  );
}

function enclose([open, close]: string, pieces: readonly (string | CelError)[]): string | CelError {
  let length = 0;
  for (const piece of pieces) {
    if (piece instanceof CelError) return piece;
    length += piece.length;
  }
  allocate(length);
  return `${open}${pieces.join(", ")}${close}`;
}

/** As Go's `%q`: what does not print is escaped by its code. */
function quoted(text: string): string {
  return escapeControls(text).replace(/[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code < 0x80 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    return `\\${letter}${code.toString(16).padStart(width, "0")}`;
  });
}
