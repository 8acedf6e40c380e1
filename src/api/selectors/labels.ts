import { getKey } from "../../kube/json.ts";
import { labelValueFault, qualifiedNameFault } from "../../kube/names.ts";
import { compileSelector, type LabelTest } from "../../kube/selector.ts";
import { refusal } from "../errors.ts";

const TOKEN = /!=|==|[!=<>(),]|[^\s!=<>(),]+/g;
const SYMBOL = /^[!=<>(),]/;
const INTEGER = /^\d+$/;

/** Reads a selector as a query writes it, such as `tier in (web, db), !legacy`. */
export function parseLabelSelector(text: string): LabelTest {
  const tokens = new Tokens(text);
  const tests: LabelTest[] = [];
  if (tokens.next !== undefined) {
    do tests.push(readRequirement(tokens));
    while (tokens.skip(","));
  }
  if (tokens.next !== undefined) throw tokens.fault("expected a comma");
  return (labels) => tests.every((test) => test(labels));
}

function readRequirement(tokens: Tokens): LabelTest {
  const isNegated = tokens.skip("!");
  const key = tokens.word(qualifiedNameFault);
  const test = (operator: string, values?: string[]): LabelTest =>
    compileSelector({ matchExpressions: [{ key, operator, values }] });

  if (isNegated) return test("DoesNotExist");
  if (tokens.next === undefined || tokens.next === ",") return test("Exists");
  if (tokens.skip("=") || tokens.skip("==")) return test("In", [tokens.word(labelValueFault)]);
  if (tokens.skip("!=")) return test("NotIn", [tokens.word(labelValueFault)]);
  if (tokens.skip("in")) return test("In", readValues(tokens));
  if (tokens.skip("notin")) return test("NotIn", readValues(tokens));

  const isAbove = tokens.skip(">");
  if (!isAbove && !tokens.skip("<")) throw tokens.fault("expected in, notin, =, !=, < or >");
  const bound = BigInt(tokens.word((word) => (INTEGER.test(word) ? labelValueFault(word) : "expected a number")));
  return (labels) => {
    const value = getKey(labels, key) ?? "";
    return INTEGER.test(value) && (isAbove ? BigInt(value) > bound : BigInt(value) < bound);
  };
}

function readValues(tokens: Tokens): string[] {
  if (!tokens.skip("(")) throw tokens.fault("expected values in parentheses");
  const values: string[] = [];
  do values.push(tokens.word(labelValueFault));
  while (tokens.skip(","));
  if (!tokens.skip(")")) throw tokens.fault("expected a closing parenthesis");
  return values;
}

class Tokens {
  readonly #tokens: readonly string[];
  #at = 0;

  constructor(text: string) {
    this.#tokens = text.match(TOKEN) ?? [];
  }

  get next(): string | undefined {
    return this.#tokens[this.#at];
  }

  skip(token: string): boolean {
    if (this.next !== token) return false;
    this.#at++;
    return true;
  }

  /** A key or a value, which is empty if a symbol or the end comes first. */
  word(faultOf: (word: string) => string | undefined): string {
    const word = SYMBOL.test(this.next ?? "") ? "" : (this.next ?? "");
    const fault = faultOf(word);
    if (fault) throw this.fault(fault);
    if (word) this.#at++;
    return word;
  }

  fault(problem: string): Error {
    return refusal(400, `labelSelector, at ${this.next ? JSON.stringify(this.next) : "its end"}: ${problem}`);
  }
}
