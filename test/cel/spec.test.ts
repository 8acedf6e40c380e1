import { describe, expect, test } from "vitest";
import { actual, CASES, expected } from "./spec-cases.ts";
import { isExcluded, KUBERNETES_DIFFERS } from "./spec-exclusions.ts";

const applying = CASES.filter((each) => !isExcluded(each));
const differs = ({ id }) => KUBERNETES_DIFFERS.some((pattern) => pattern.test(id));
const conforming = applying.filter((each) => !differs(each));

describe("CEL's conformance suite", () => {
  test("is divided as docs/reference/cel.md says", () => {
    expect([CASES.length, applying.length, conforming.length]).toEqual([2344, 1609, 1584]);
  });

  test.each([...new Set(conforming.map(({ id }) => id.split("/")[0]))])("%s", (file) => {
    for (const each of conforming.filter(({ id }) => id.startsWith(`${file}/`))) {
      expect.soft(actual(each), `${each.id}: ${each.expr}`).toEqual(expected(each));
    }
  });

  test("has no case that is set aside without need", () => {
    for (const each of applying.filter(differs)) expect.soft(actual(each), each.id).not.toEqual(expected(each));
  });
});
