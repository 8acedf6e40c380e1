import { expect, test } from "vitest";
import { fuzz, SOURCES, survive } from "./fuzzer.ts";

test("expressions from the grammar give only values and CEL errors", () => {
  expect(fuzz(SOURCES.grammar, 1, 2000)).toBeGreaterThan(1000);
});

test("damaged expressions give only values and CEL errors", () => {
  expect(fuzz(SOURCES.bytes, 1, 2000)).toBeGreaterThan(30);
});

const nested = (open: string, close: string) => (count: number) => `${open.repeat(count)}object${close.repeat(count)}`;

test.each([
  ["parentheses", nested("(", ")")],
  ["lists", nested("[", "]")],
  ["maps", nested("{1:", "}")],
  ["calls", nested("dyn(", ")")],
  ["indexes", nested("object[", "]")],
  ["conditionals", nested("true?object:", "")],
  ["macros", nested("[1].map(x,", ")")],
  ["negations", nested("!(", ")")],
  ["fields", nested("", ".a")],
  ["optional fields", nested("", ".?a")],
  ["methods", nested("", ".trim()")],
  ["sums", nested("", "+1")],
  ["alternatives", nested("", "||true")],
  ["lists that double", nested("", ".map(x,[x,x])")],
])("%s of any depth leave the stack whole", (_, write) => {
  const compiled = [2, 30, 240, 590, 5000, 100_000].map((count) => survive(write(count)));
  expect([compiled[0], compiled.at(-1)]).toEqual([true, false]);
});
