import type { PathStep } from "../../kube/field-errors.ts";
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { Gates } from "../../release/gates.ts";
import { mismatch } from "../../schema/decode/findings.ts";
import { formatCheck, nameFormatCheck } from "../../schema/formats/formats.ts";
import { fromOpenApi } from "../../schema/from-open-api.ts";
import type { OpenApiSchema, Schema } from "../../schema/node.ts";
import {
  enumKeyword,
  isWhole,
  type Keyword,
  listKeywords,
  numberFormatKeyword,
  numberKeywords,
  objectKeywords,
  type Report,
  stringKeyword,
} from "./keywords.ts";

export interface Fault {
  /** Where the fault lies. */
  readonly path: readonly PathStep[];
  /** How many steps of `path` lead to the value whose schema found it. An update may leave that value as it was. */
  readonly ownerDepth: number;
  readonly report: Report;
}

/** Gives the function that lists a value's faults against a CRD's schema. Each node is compiled when first reached. */
export function compileValidator(schema: Schema): (value: Json, gates?: Gates) => Fault[] {
  const root = new Validator(schema);
  return (value, gates) => {
    const walk = new Walk([], gates);
    root.check(value, walk);
    return walk.faults;
  };
}

class Walk {
  readonly path: PathStep[];
  readonly gates: Gates | undefined;
  readonly faults: Fault[] = [];
  /** How many checks applied. Of the alternatives that fail, the server shows the faults of the one that scores most. */
  score = 0;

  constructor(path: PathStep[], gates: Gates | undefined) {
    this.path = path;
    this.gates = gates;
  }

  add(report: Report | undefined, ...below: PathStep[]): void {
    if (report) this.faults.push({ path: [...this.path, ...below], ownerDepth: this.path.length, report });
  }

  /** Takes in what an alternative found. */
  adopt({ faults, score }: Walk): void {
    for (const fault of faults) this.faults.push({ ...fault, ownerDepth: this.path.length });
    this.score += score;
  }
}

class Validator {
  readonly #schema: Schema;
  readonly #children = new Map<Schema, Validator>();
  readonly #format: ((text: string) => boolean) | undefined;
  readonly #nameFormat: ((text: string) => boolean) | undefined;
  readonly #string: Keyword<string> | undefined;
  readonly #numbers: Keyword<number | bigint>[];
  readonly #numberFormat: Keyword<number | bigint> | undefined;
  readonly #list: Keyword<Json[]>[];
  readonly #object: Keyword<JsonObject>[];
  readonly #enum: Keyword<Json> | undefined;
  readonly #required: readonly string[];
  readonly #isClosed: boolean;
  readonly #junctors: (readonly [Junctor, Validator[]])[];

  constructor(schema: Schema) {
    const source = schema.source as OpenApiSchema;
    this.#schema = schema;
    this.#format = schema.format ? formatCheck(schema.format) : undefined;
    this.#nameFormat = schema.format ? nameFormatCheck(schema.format) : undefined;
    this.#string = stringKeyword(source);
    this.#numbers = numberKeywords(source);
    this.#numberFormat = numberFormatKeyword(source);
    this.#list = listKeywords(source);
    this.#object = objectKeywords(source);
    this.#enum = enumKeyword(source);
    this.#required = source.required ?? [];
    this.#isClosed = source.additionalProperties === false;
    const { anyOf, oneOf, allOf, not } = source;
    const compile = (branch: OpenApiSchema): Validator => new Validator(fromOpenApi(branch));
    this.#junctors = Object.entries({ anyOf, oneOf, allOf, not: not && [not] }).flatMap(([name, branches]) =>
      branches?.length ? [[name as Junctor, branches.map(compile)] as const] : [],
    );
  }

  check(value: Json, walk: Walk): void {
    const schema = this.#schema;
    const fits = this.#hasType(value);
    if (!fits) walk.add((errors, field) => errors.typeInvalid(field, undefined, mismatch(schema, value)));
    if (value === null) walk.score += Number(fits);
    else {
      walk.score += schema.type !== "any" || this.#format ? 5 + Number(fits) : 4;
      for (const [junctor, branches] of this.#junctors) checkBranches(junctor, branches, value, walk);
      if (typeof value === "string") this.#checkString(value, walk);
      else if (Array.isArray(value)) this.#checkList(value, walk);
      else if (typeof value === "object") this.#checkObject(value, walk);
      else if (typeof value !== "boolean") this.#checkNumber(value, walk);
    }
    if (this.#enum) walk.add(this.#enum(value));
  }

  #hasType(value: Json): boolean {
    const { type, nullable } = this.#schema;
    if (value === null) return nullable || type === "any";
    // Beside a known format, the server lets any string or list pass for a type that is not numeric.
    const isLax = this.#format && type !== "integer" && type !== "number" && type !== "int-or-string";
    if (typeof value === "string" || Array.isArray(value)) {
      if (isLax || type === "any") return true;
      return typeof value === "string" ? type === "string" || type === "int-or-string" : type === "array";
    }
    if (type === "any") return !this.#format;
    if (typeof value === "boolean" || isObject(value)) return type === typeof value;
    return type === "number" || ((type === "integer" || type === "int-or-string") && isWhole(value));
  }

  #checkString(text: string, walk: Walk): void {
    const format = this.#nameFormat && walk.gates?.checksNameFormats ? this.#nameFormat : this.#format;
    walk.score += format ? 2 : 1;
    if (this.#string) walk.add(this.#string(text));
    if (format?.(text) !== false) return;
    walk.add((errors, field) => errors.typeInvalid(field, text, `expected the format ${this.#schema.format}`));
  }

  #checkNumber(value: number | bigint, walk: Walk): void {
    walk.score += 2;
    if (walk.gates?.checksNumberFormats) walk.add(this.#numberFormat?.(value));
    for (const keyword of this.#numbers) walk.add(keyword(value));
  }

  #checkList(list: Json[], walk: Walk): void {
    walk.score += 2;
    const { items } = this.#schema;
    for (let index = 0; items && index < list.length; index++) this.#descend(items, index, list[index] ?? null, walk);
    for (const keyword of this.#list) walk.add(keyword(list));
  }

  #checkObject(object: JsonObject, walk: Walk): void {
    walk.score += 1;
    for (const keyword of this.#object) walk.add(keyword(object));
    const { properties, values } = this.#schema;
    for (const name in object) {
      const value = object[name];
      const field = properties?.get(name) ?? values;
      if (!field || value === undefined) continue;
      if (!this.#isClosed || field !== values) this.#descend(field, name, value, walk);
      else walk.add((errors, at) => errors.invalid(at, name, "expected no fields here"));
    }
    for (const name of this.#required) {
      if (!Object.hasOwn(object, name)) walk.add((errors, field) => errors.required(field), name);
    }
  }

  #descend(schema: Schema, step: PathStep, value: Json, walk: Walk): void {
    let child = this.#children.get(schema);
    if (!child) this.#children.set(schema, (child = new Validator(schema)));
    walk.path.push(step);
    child.check(value, walk);
    walk.path.pop();
  }
}

type Junctor = "anyOf" | "oneOf" | "allOf" | "not";

function checkBranches(junctor: Junctor, branches: readonly Validator[], value: Json, walk: Walk): void {
  const passed: Walk[] = [];
  let best: Walk | undefined;
  for (const branch of branches) {
    const trial = new Walk(walk.path, walk.gates);
    branch.check(value, trial);
    if (junctor === "allOf") walk.adopt(trial);
    if (trial.faults.length === 0) passed.push(trial);
    else if (!best || trial.score > best.score) best = trial;
    if (junctor === "anyOf" && passed.length > 0) break;
  }
  const wanted = junctor === "allOf" ? branches.length : junctor === "not" ? 0 : 1;
  const holds = passed.length === wanted;
  if (!holds) {
    const needed = junctor === "anyOf" ? "at least 1" : wanted;
    const problem = `matches ${passed.length} of the schemas under ${junctor}, and must match ${needed}`;
    // The server names no field for these, so the message does.
    walk.add((errors, field) =>
      errors.causes.push({ reason: "FieldValueInvalid", message: `${field || "the object"} ${problem}` }),
    );
  }
  const shown = passed.length === 0 ? best : holds ? passed[0] : undefined;
  if (shown && (junctor === "anyOf" || junctor === "oneOf")) walk.adopt(shown);
}
