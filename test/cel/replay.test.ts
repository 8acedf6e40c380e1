import { expect, test } from "vitest";
import { compile } from "../../src/cel/compile.ts";
import { Evaluation, Replay } from "../../src/cel/index.ts";
import { BASE_LIBRARIES } from "../../src/cel/libraries/base.ts";
import { awaited } from "../../src/cel/replay.ts";
import { DYN } from "../../src/cel/types.ts";

function run(source: string, { ask = async (key: string) => key, text = "", deadline = undefined } = {}) {
  const lookUp = (key: string) => awaited(key, () => ask(key));
  const libraries = BASE_LIBRARIES.with({ lookUp: () => ({ "lookUp(string): string": lookUp }) });
  const program = compile(source, { libraries, declared: new Map([["text", DYN]]) });
  return new Replay(deadline).run(() => new Evaluation({ text }).evaluate(program));
}

test("a library belongs only to the environment that it was added to", () => {
  expect(() => compile("lookUp('a')", { libraries: BASE_LIBRARIES, declared: new Map() })).toThrow("unknown function");
});

test("a call can wait for the answer of another, and each is made once", async () => {
  const asked: string[] = [];
  const ask = async (key: string) => `${key}${asked.push(key)}`;
  expect(await run("lookUp(lookUp('a')) + lookUp('a')", { ask })).toBe("a12a1");
  expect(asked).toEqual(["a", "a1"]);
});

test("a call that fails is an error of the expression", async () => {
  const ask = () => Promise.reject(new Error("no route"));
  expect(await run("lookUp('a')", { ask })).toMatchObject({ message: "no route" });
  expect(await run("lookUp('a') == '' || true", { ask })).toBe(true);
});

test("an evaluation that waits for nothing stays synchronous", () => {
  expect(run("true || lookUp('a') == ''")).toBe(true);
});

test("a long search lets other work through", async () => {
  const order: string[] = [];
  setTimeout(() => order.push("other work"));
  order.push(`${await run("text.matches('[a-z]{100}!')", { text: `${"a".repeat(20_000)}!` })}`);
  expect(order).toEqual(["other work", "true"]);
});

test.each([
  ["one long search", "text.matches('[a-z]{100}!')"],
  ["many short searches", "lists.range(50).exists(n, text.matches('a.b'))"],
  ["lookups", "lookUp('a') == ''"],
  ["comparisons", "lists.range(500).exists(n, dyn(text) < dyn(text))"],
])("the deadline ends %s, and no operator absorbs that", async (_, source) => {
  const result = await run(`${source} || true`, { text: "a".repeat(20_000), deadline: performance.now() - 1 });
  expect(result).toMatchObject({ message: "the request's deadline passed" });
});
