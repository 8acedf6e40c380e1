import { expect, test } from "vitest";
import { PolicyCompiler } from "../../src/cel/index.ts";

const compile = (source: string) => new PolicyCompiler({ hasParams: false }).compile(source, "condition");

test("a load error gives the line and the column, and points at the place", () => {
  expect(() => compile("true &&\n\t'é😀' == objet.kind")).toThrow(
    [
      'line 2, column 10: unknown variable "objet": did you mean "object"?',
      "  |  'é😀' == objet.kind",
      "  |          ^",
    ].join("\n"),
  );
});

test("a long line is shown only around the fault", () => {
  const long = `${"true && ".repeat(500)}= ${"true && ".repeat(500)}`;
  expect(() => compile(long)).toThrow(/^line 1, column 4001: .*\n {2}\| ….{120}\n {2}\| {62}\^$/);
});

test.each([
  ["object.a = 1", 'line 1, column 10: syntax error: unexpected character "=": did you mean ==?'],
  ["(true", 'line 1, column 6: syntax error: expected ")", but the expression ends'],
  ["true &&\r\n'a", "line 2, column 1: syntax error: this text has no closing '"],
  [String.raw`'a'.matches('\d')`, "column 14: syntax error: unknown escape: double the backslash"],
  ["'a'.startWith('a')", 'column 5: unknown function "startWith": did you mean "startsWith"?'],
  ["params.on", 'column 1: unknown variable "params"'],
  ["request.usrInfo.uid == ''", 'column 9: unknown field "usrInfo": did you mean "userInfo"?'],
  ["1 == 'a'", "column 3: no such overload as int == string"],
  ["size([1, 'a']) > 0", "column 10: expected int, but this is of type string"],
  ["has(object['a'])", "has() takes a field"],
  ["'a'.matches('(')", "column 13: error parsing regexp"],
  ["matches('a', '(')", "column 14: error parsing regexp"],
  ["duration('1d') > duration('1s')", 'cannot read "1d" as a duration'],
  ["9223372036854775808 > 0", "this int is out of range"],
  ["'%d'.format(['a']) == ''", "%d cannot format a value of type string"],
  ["has(Object{}.a)", "only a mutation can build Object{...}"],
  ["1 + 1", "the result must be bool, but is int"],
])("refuses %j", (source, message) => {
  expect(() => compile(source)).toThrow(message);
});

test.each([
  ["length", `true${" ".repeat(100_000)}`, "longer than 100000 characters"],
  ["nesting", `${"(".repeat(251)}true${")".repeat(251)}`, "nests more than 250 deep"],
  ["chain", `${"1 + ".repeat(600)}1 > 0`, "more than 600 operations deep"],
])("refuses an expression past the limit on its %s", (_, source, message) => {
  expect(() => compile(source)).toThrow(message);
});
