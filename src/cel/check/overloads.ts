import { LIBRARIES, MUTATION_LIBRARIES } from "../libraries/index.ts";
import type { Definition, Implementation, Library } from "../libraries/library.ts";
import { parseType, parseTypes, type Type } from "./types.ts";

export interface Overload extends Implementation {
  readonly isMethod: boolean;
  /** The receiver of a method comes first. `A` and `B` stand for any type. */
  readonly params: readonly Type[];
  readonly result: Type;
}

/** The functions of some libraries, by name. A signature is read when an expression first calls its function. */
class FunctionTable {
  readonly #declared = new Map<string, [signature: RegExpExecArray, definition: Definition][]>();
  readonly #overloads = new Map<string, readonly Overload[]>();

  constructor(libraries: readonly (() => Library)[]) {
    for (const [text, definition] of libraries.flatMap((library) => Object.entries(library()))) {
      const signature = /^(?:\((.+)\)\.)?([^(]+)\((.*)\): (.+)$/.exec(text);
      if (!signature?.[2]) throw new Error(`malformed signature: ${text}`);
      this.#declared.set(signature[2], [...(this.#declared.get(signature[2]) ?? []), [signature, definition]]);
    }
  }

  get(name: string): readonly Overload[] | undefined {
    const known = this.#overloads.get(name);
    if (known) return known;
    const overloads = this.#declared.get(name)?.map(([[, receiver = "", , params = "", result = ""], definition]) => ({
      ...(typeof definition === "function" ? { run: definition } : definition),
      isMethod: receiver !== "",
      params: [...parseTypes(receiver), ...parseTypes(params)],
      result: parseType(result),
    }));
    if (overloads) this.#overloads.set(name, overloads);
    return overloads;
  }

  names(): Iterable<string> {
    return this.#declared.keys();
  }
}

let common: FunctionTable | undefined;
let forMutation: FunctionTable | undefined;

export function findFunction(name: string, isMutation: boolean): readonly Overload[] | undefined {
  const found = (common ??= new FunctionTable(LIBRARIES)).get(name);
  return found ?? (isMutation ? (forMutation ??= new FunctionTable(MUTATION_LIBRARIES)).get(name) : undefined);
}

export function functionNames(): Iterable<string> {
  return common?.names() ?? [];
}
