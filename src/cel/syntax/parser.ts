import { ExpressionFault } from "../compile-error.ts";
import { checkedInt, checkedUint, double } from "../values/numbers.ts";
import { CelError, type Value } from "../values/value.ts";
import { expandMacro } from "./macros.ts";
import { readToken, type Token } from "./tokens.ts";
import { type Call, dottedName, type Entry, type Field, type Item, type Node } from "./tree.ts";

// Both as on the API server.
const MAX_SOURCE_LENGTH = 100_000;
const MAX_NESTING = 250;

const CONSTANTS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** These cannot name a variable or a function, but can name a field. */
const RESERVED =
  /^(?:as|break|const|continue|else|for|function|if|import|let|loop|namespace|package|return|var|void|while)$/;

/** From the loosest binding to the tightest. */
const BINARY_OPERATORS = [["||"], ["&&"], ["<", "<=", ">", ">=", "==", "!=", "in"], ["+", "-"], ["*", "/", "%"]];

export function isKeyword(word: string): boolean {
  return word === "in" || CONSTANTS.has(word) || RESERVED.test(word);
}

/** Throws an ExpressionFault. */
export function parse(source: string): Node {
  if (source.length > MAX_SOURCE_LENGTH) {
    throw new ExpressionFault(0, `the expression is longer than ${MAX_SOURCE_LENGTH} characters: split it up`);
  }
  return new Parser(source).whole();
}

class Parser {
  readonly #source: string;
  #token: Token;
  #nesting = 0;

  constructor(source: string) {
    this.#source = source;
    this.#token = readToken(source, 0);
  }

  whole(): Node {
    const node = this.#expression();
    if (this.#token.kind !== "end") throw this.#expected("an operator or the end");
    return node;
  }

  #expression(): Node {
    if (this.#nesting++ > MAX_NESTING) {
      throw new ExpressionFault(this.#token.at, `the expression nests more than ${MAX_NESTING} deep`);
    }
    let node = this.#binary(0);
    const { at } = this.#token;
    if (this.#accept("?")) {
      const ifTrue = this.#binary(0);
      this.#expect(":");
      node = call(at, "?:", [node, ifTrue, this.#expression()]);
    }
    this.#nesting--;
    return node;
  }

  #binary(level: number): Node {
    const operators = BINARY_OPERATORS[level];
    if (!operators) return this.#unary();
    let node = this.#binary(level + 1);
    while (operators.includes(this.#token.text)) {
      const { at, text } = this.#next();
      const right = this.#binary(level + 1);
      // A chain of `&&` or `||` is one call, so that a long one is not a deep one.
      if (level < 2 && node.kind === "call" && node.name === text) node.args.push(right);
      else node = call(at, text, [node, right]);
    }
    return node;
  }

  #unary(): Node {
    const { at, text } = this.#token;
    if ((text !== "!" && text !== "-") || this.#atNegativeNumber()) return this.#member();
    let count = 0;
    while (this.#accept(text)) count++;
    const operand = this.#member();
    return count % 2 === 0 ? operand : call(at, text, [operand]);
  }

  #member(): Node {
    let node = this.#primary();
    for (;;) {
      const { at, text } = this.#token;
      if (text === "." || text === "[") {
        this.#next();
        node = text === "." ? this.#afterDot(node) : this.#index(at, node);
        continue;
      }
      const name = text === "{" && dottedName(node, MAX_NESTING);
      if (!name) return node;
      this.#next();
      node = { kind: "struct", at: node.at, name, fields: this.#sequence("}", () => this.#field()) };
    }
  }

  #afterDot(operand: Node): Node {
    const isOptional = this.#accept("?");
    const { at, name, isBackticked } = this.#fieldName();
    const isCall = !isOptional && !isBackticked && this.#accept("(");
    if (isCall) return expandMacro(call(at, name, [operand, ...this.#arguments()], true));
    return { kind: "select", at, operand, field: name, isBackticked, mode: isOptional ? "optional" : "get" };
  }

  #fieldName(): Pick<Field, "at" | "name" | "isBackticked"> {
    const isBackticked = this.#token.kind === "backticked";
    const { at, text } = isBackticked ? this.#next() : this.#word();
    return { at, name: isBackticked ? text.slice(1, -1) : text, isBackticked };
  }

  #index(at: number, operand: Node): Node {
    const node = call(at, this.#accept("?") ? "[?]" : "[]", [operand, this.#expression()]);
    this.#expect("]");
    return node;
  }

  #primary(): Node {
    const { at, kind, text } = this.#token;
    if (kind === "quoted") return { kind: "literal", at, value: this.#next().value };
    if (kind === "int" || kind === "uint" || kind === "double" || this.#atNegativeNumber()) return this.#number();
    if (this.#accept("[")) return { kind: "list", at, items: this.#sequence("]", () => this.#item()) };
    if (this.#accept("{")) return { kind: "map", at, entries: this.#sequence("}", () => this.#entry()) };
    if (this.#accept("(")) {
      const node = this.#expression();
      this.#expect(")");
      return node;
    }
    const value = CONSTANTS.get(text);
    if (value !== undefined) return { kind: "literal", at: this.#next().at, value };
    if (kind !== "word" && !this.#accept(".")) throw this.#expected("a value");
    const name = this.#word().text;
    if (RESERVED.test(name)) throw new ExpressionFault(at, `syntax error: ${name} is a reserved word`);
    return this.#accept("(") ? expandMacro(call(at, name, this.#arguments())) : { kind: "name", at, name };
  }

  /** The sign belongs to the literal, or the least int could not be written. */
  #atNegativeNumber(): boolean {
    if (this.#token.text !== "-") return false;
    const { kind } = readToken(this.#source, this.#token.at + 1);
    return kind === "int" || kind === "double";
  }

  #number(): Node {
    const { at } = this.#token;
    const sign = this.#accept("-") ? -1 : 1;
    const { kind, text } = this.#next();
    let value: Value;
    if (kind === "double") value = double(sign * Number(text));
    else value = kind === "uint" ? checkedUint(BigInt(text.slice(0, -1))) : checkedInt(BigInt(sign) * BigInt(text));
    if (value instanceof CelError || value === sign * Infinity)
      throw new ExpressionFault(at, `this ${kind} is out of range`);
    return { kind: "literal", at, value };
  }

  #item(): Item {
    return { isOptional: this.#accept("?"), value: this.#expression() };
  }

  #entry(): Entry {
    const { isOptional, value: key } = this.#item();
    this.#expect(":");
    return { isOptional, key, value: this.#expression() };
  }

  #field(): Field {
    const isOptional = this.#accept("?");
    const name = this.#fieldName();
    this.#expect(":");
    return { ...name, isOptional, value: this.#expression() };
  }

  #arguments(): Node[] {
    if (this.#accept(")")) return [];
    const args = [this.#expression()];
    while (this.#accept(",")) args.push(this.#expression());
    this.#expect(")");
    return args;
  }

  /** Up to and with `closing`. A comma may trail, even when there is nothing before it. */
  #sequence<T>(closing: string, read: () => T): T[] {
    const items: T[] = [];
    if (!this.#accept(",")) {
      while (this.#token.text !== closing) {
        items.push(read());
        if (!this.#accept(",")) break;
      }
    }
    this.#expect(closing);
    return items;
  }

  #word(): Token {
    const { kind, text } = this.#token;
    if (kind !== "word" || text === "in" || CONSTANTS.has(text)) throw this.#expected("a name");
    return this.#next();
  }

  #next(): Token {
    const token = this.#token;
    this.#token = readToken(this.#source, token.at + token.text.length);
    return token;
  }

  #accept(symbol: string): boolean {
    if (this.#token.text !== symbol) return false;
    this.#next();
    return true;
  }

  #expect(symbol: string): void {
    if (!this.#accept(symbol)) throw this.#expected(`"${symbol}"`);
  }

  #expected(what: string): ExpressionFault {
    const { at, kind, text } = this.#token;
    const found =
      kind === "end" ? "the expression ends" : `found ${kind === "quoted" ? "text" : `"${text.slice(0, 40)}"`}`;
    return new ExpressionFault(at, `syntax error: expected ${what}, but ${found}`);
  }
}

function call(at: number, name: string, args: Node[], isMethod = false): Call {
  return { kind: "call", at, name, args, isMethod, overloads: [] };
}
