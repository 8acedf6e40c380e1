import { parseType, parseTypes, type Type } from "../types.ts";
import type { Definition, Implementation, Library } from "./library.ts";

export interface Overload extends Implementation {
  /** The name of the library that declares it. */
  readonly library: string;
  readonly isMethod: boolean;
  /** The receiver of a method comes first. `A` and `B` stand for any type. */
  readonly params: readonly Type[];
  readonly result: Type;
}

/** Functions, so that nothing is built before the first expression is compiled. */
type LibrariesByName = { readonly [name: string]: () => Library };

interface Declaration {
  readonly library: string;
  readonly signature: RegExpExecArray;
  readonly definition: Definition;
}

const SIGNATURE = /^(?:\((.+)\)\.)?([^(]+)(?:\((.*)\): (.+))?$/;

/** The libraries of an environment. A signature is read when an expression first calls its function. */
export class Libraries {
  readonly byName: LibrariesByName;
  #declared: Map<string, Declaration[]> | undefined;
  readonly #overloads = new Map<string, readonly Overload[]>();

  constructor(byName: LibrariesByName) {
    this.byName = byName;
  }

  /** These and more. A signature that is declared again replaces the earlier. */
  with(more: LibrariesByName): Libraries {
    return new Libraries({ ...this.byName, ...more });
  }

  /** The overloads of a function, or the one declaration of a macro. */
  find(name: string): readonly Overload[] | undefined {
    const overloads = this.#overloads.get(name) ?? this.#declarations().get(name)?.map(toOverload);
    if (overloads) this.#overloads.set(name, overloads);
    return overloads;
  }

  functionNames(): Iterable<string> {
    return this.#declarations().keys();
  }

  #declarations(): Map<string, Declaration[]> {
    if (this.#declared) return this.#declared;
    const declared = new Map<string, Declaration[]>();
    for (const [library, build] of Object.entries(this.byName)) {
      for (const [text, definition] of Object.entries(build())) {
        const signature = SIGNATURE.exec(text);
        if (!signature?.[2]) throw new Error(`malformed signature: ${text}`);
        const others = declared.get(signature[2])?.filter((other) => other.signature[0] !== text) ?? [];
        declared.set(signature[2], [...others, { library, signature, definition }]);
      }
    }
    return (this.#declared = declared);
  }
}

function toOverload({ library, signature, definition }: Declaration): Overload {
  const [, receiver = "", , params = "", result = "dyn"] = signature;
  return {
    ...(typeof definition === "function" ? { run: definition } : definition),
    library,
    isMethod: receiver !== "",
    params: [...parseTypes(receiver), ...parseTypes(params)],
    result: parseType(result),
  };
}
