// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Flux's variables.
import fc from "fast-check";
import { expect, test } from "vitest";
import { substituter } from "../../src/judge/repository/variables.ts";

const substitute = (text, ...sources) =>
  substituter({ given: { NAME: "Web-app", EMPTY: "" }, sources, namespace: "a" }, (name) =>
    name === "known" ? { NAME: "other", SIZE: "2\n" } : undefined,
  )(text);

test.each([
  ["${NAME} $NAME $${NAME}", "Web-app $NAME ${NAME}"],
  ["${SIZE}", "2"],
  ["${UNSET}", ""],
  ["${UNSET:=a} ${EMPTY:-b} ${UNSET:=${SIZE}} ${NAME:=c}", "a b 2 Web-app"],
  ["${NAME^^} ${NAME,,} ${NAME:1:2} ${NAME/p/b} ${NAME//p/b}", "WEB-APP web-app eb Web-abp Web-abb"],
  ["${NAME%-*}", "${NAME%-*}"],
  ["${constructor}", ""],
  [
    "  kustomize.toolkit.fluxcd.io/substitute: disabled\n${NAME}",
    "  kustomize.toolkit.fluxcd.io/substitute: disabled\n${NAME}",
  ],
])("%j becomes %j", (text, expected) => {
  expect(substitute(text, { kind: "ConfigMap", name: "known" })).toBe(expected);
});

test.each([[{ kind: "ConfigMap", name: "absent" }], [{ kind: "Secret", name: "known" }]])(
  "what %j may hold stays as it is written",
  (source) => {
    expect(substitute("${NAME} ${SIZE} ${SIZE:=1}", source)).toBe("Web-app ${SIZE} 1");
  },
);

test("any text whose dollars are doubled comes back as it was", () => {
  const texts = fc.array(fc.constantFrom("$", "{", "}", "NAME", ":=", "/", "\n", " ")).map((parts) => parts.join(""));
  const comesBack = (text) => typeof substitute(text) === "string" && substitute(text.split("$").join("$$")) === text;
  fc.assert(fc.property(texts, comesBack), { seed: 1, numRuns: 2000 });
});
