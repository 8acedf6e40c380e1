import fc from "fast-check";
import { expect, test } from "vitest";
import { goJson } from "../../src/patch/go-json.ts";

test("keys are sorted as text, and HTML is escaped in keys and values", () => {
  const value = { b: [1, [], {}, null], "<a>": 'x&"y"\u2028é', 9: true, 10: 2n ** 60n, gone: undefined };
  expect(goJson(value)).toBe(
    String.raw`{"10":1152921504606846976,"9":true,"\u003ca\u003e":"x\u0026\"y\"\u2028é","b":[1,[],{},null]}`,
  );
});

test("the text reads back as the value, and has no HTML", () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    const text = goJson(value);
    expect(JSON.parse(text)).toEqual(JSON.parse(JSON.stringify(value)));
    expect(text).not.toMatch(/[<>&]/);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
