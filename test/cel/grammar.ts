import { BASE_LIBRARIES } from "../../src/cel/libraries/base.ts";
import { describe, named, parseType, parseTypes, type Type } from "../../src/cel/types.ts";
import { LITERALS, poolFor, SPEC } from "./pools.ts";

const SCALARS = ["bool", "int", "uint", "double", "string", "bytes", "duration", "timestamp"];
const PRINTABLE = [...SCALARS, "bool", "bool", "int", "string", "list(int)", "list(string)", "map(string, int)"];
const ANY = [...PRINTABLE, "optional(int)", "list(list(int))", "Quantity", "Semver", "IP", "CIDR", "URL", "type"];

const SIGNATURES = Object.entries(BASE_LIBRARIES.byName)
  .filter(([name]) => !name.startsWith("authorizer"))
  .flatMap(([, library]) => Object.keys(library()))
  .filter((text) => !text.startsWith("macro "))
  .map((text) => {
    const [, receiver = "", name, params, result] = /^(?:\((.+)\)\.)?([^(]+)\((.*)\): (.+)$/.exec(text)!;
    return {
      name,
      isMethod: receiver !== "",
      params: parseTypes(receiver).concat(parseTypes(params)),
      result: parseType(result),
    };
  });

/** Writes random expressions from the libraries' own signatures. Most are well typed, so that they get to run. */
export class Grammar {
  #state: number;
  #locals: [name: string, type: string][] = [];

  constructor(seed: number) {
    this.#state = seed;
  }

  /** From 0 up to, but without, `count`. */
  below(count: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * count);
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** Its value is one that `%s` can format. */
  expression(depth: number): string {
    return this.#composite(parseType(this.pick(PRINTABLE)), depth);
  }

  #any(): Type {
    return parseType(this.pick(ANY));
  }

  #of(type: Type, depth: number, texts = LITERALS.string): string {
    const roll = this.below(60);
    if (roll === 0) return this.#of(this.#any(), depth - 1);
    if (roll === 1 || type.name === "dyn") return `dyn(${this.#of(this.#any(), depth - 1)})`;
    if (roll < 6) return `dyn(${this.#of(type, depth - 1, texts)})`;
    if (roll < 9 && type.name in SPEC) return `object.spec.${this.pick([type.name, type.name, "nothing", "absent"])}`;
    const local = this.#locals.findLast(([, each]) => each === describe(type));
    if (local && roll < 40) return local[0];
    if (type.name === "string" && texts !== LITERALS.string) return this.pick(texts);
    return depth > 0 && roll % 2 === 0 ? this.#composite(type, depth) : this.#leaf(type, depth);
  }

  #leaf(type: Type, depth: number): string {
    const [first, second] = type.params;
    const several = (item: (index: number) => string) =>
      Array.from({ length: this.below(4) }, (_, i) => item(i)).join(", ");
    if (type.name === "list") return `[${several(() => this.#of(first, depth - 1))}]`;
    if (type.name === "map") return `{${several(() => `${this.#leaf(first, 0)}: ${this.#of(second, depth - 1)}`)}}`;
    if (type.name === "optional") return this.pick(["optional.none()", `optional.of(${this.#of(first, depth - 1)})`]);
    if (type.name === "type") return this.pick(["int", "string", "list", "map", "null_type", "type"]);
    if (type.name === "Format") return `format.named(${this.pick(poolFor("format.named", 0))}).value()`;
    if (type.name in LITERALS) return this.pick(LITERALS[type.name]);
    return `${type.name.toLowerCase()}(${this.pick(poolFor(type.name, 0))})`;
  }

  #composite(type: Type, depth: number): string {
    return (this.below(6) === 0 && this.#macro(type, depth - 1)) || this.#call(type, depth - 1);
  }

  #call(type: Type, depth: number): string {
    const fitting = SIGNATURES.filter(({ result }) => bind(result, type, {}));
    const chosen = this.pick([...new Set(fitting.map(({ name }) => name))]);
    const { name, isMethod, params, result } = this.pick(fitting.filter((each) => each.name === chosen));
    const variables = { A: this.#any(), B: this.#any() };
    if (params.some((param) => describe(param).includes("map(A")))
      variables.A = named(this.pick(["string", "int", "uint", "bool"]));
    bind(result, type, variables);
    const fill = (each: Type): Type => variables[each.name] ?? named(each.name, ...each.params.map(fill));
    const args = params.map((param, position) => this.#of(fill(param), depth, poolFor(name, position)));
    const [first, ...rest] = args;
    if (isMethod) return `(${first}).${name}(${rest.join(", ")})`;
    if (name === "?:") return `(${first} ? ${rest.join(" : ")})`;
    if (name.startsWith("[")) return `(${first})${name.slice(0, -1)}${rest[0]}]`;
    if (name === "in" || /^\W/.test(name)) {
      return rest.length > 0 ? `(${first} ${name} ${rest[0]})` : `${name}(${first})`;
    }
    return `${name}(${args.join(", ")})`;
  }

  /** No macro shows the order of a map's keys, which on the server is random. */
  #macro(type: Type, depth: number): string | undefined {
    const item = this.#any();
    const x = `x${this.#locals.length}`;
    const [list, map] = [named("list", item), named("map", named("string"), item)];
    const over = (range: Type, head: string, ...bodies: Type[]) => {
      const target = this.#of(range, depth);
      this.#locals.push([x, describe(range.params.at(-1)!)]);
      const written = bodies.map((body) => this.#of(body, depth + 1 - this.#locals.length));
      this.#locals.pop();
      return `(${target}).${head}${x}, ${written.join(", ")})`;
    };
    const bool = named("bool");
    const [first, second] = type.params;
    const choices: Record<string, (() => string)[]> = {
      bool: [
        () => over(list, this.pick(["all(", "exists(", "exists_one(", "all(i, ", "exists(i, ", "existsOne(i, "]), bool),
        () => over(map, "existsOne(k, ", bool),
        () => `(${this.#of(bool, depth)} ${this.pick(["&&", "||"])} ${this.#of(bool, depth)})`,
        () => `has((${this.#of(this.pick([map, named("optional", map)]), depth)}).a)`,
      ],
      list: [
        () => over(type, "filter(", bool),
        () => over(list, this.pick(["map(", "transformList(i, "]), first),
        () => over(list, this.pick(["map(", "transformList(i, "]), bool, first),
        () => `[?${this.#of(named("optional", first), depth)}]`,
      ],
      map: [() => over(map, "transformMap(k, ", second), () => over(list, "transformMapEntry(i, ", type)],
      optional: [
        () => over(named("optional", item), "optMap(", first),
        () => over(named("optional", item), "optFlatMap(", type),
        () => `(${this.#of(named("map", named("string"), first), depth)}).?a`,
      ],
    };
    return choices[type.name] && this.pick(choices[type.name])();
  }
}

/** Whether a signature's `pattern` can stand for `type`. It notes what `A` and `B` then are. */
function bind(pattern: Type, type: Type, variables: Record<string, Type>): boolean {
  if (pattern.name === "A" || pattern.name === "B") variables[pattern.name] = type;
  else if (pattern.name !== type.name) return pattern.name === "dyn";
  return pattern.params.every((param, index) => bind(param, type.params[index], variables));
}
