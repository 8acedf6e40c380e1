import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalQuantity, parseQuantity, quantityOf } from "../../src/kube/values/quantity.ts";

test.each(
  Object.entries({
    "1000m": "1",
    "0.5": "500m",
    ".5": "500m",
    "1.5G": "1500M",
    "1000k": "1M",
    "1024M": "1024M",
    "-0": "0",
    m: "0",
    "1024Mi": "1Gi",
    "1.5Gi": "1536Mi",
    "0.5Ki": "512",
    "0.1Gi": "107374182400m",
    "0Gi": "0",
    "16Ei": "9223372036854775807",
    "12e2": "1200",
    "129e6": "129e6",
    "1e-10": "1e-9",
    "0.0000000001": "1n",
    "+1": "+1",
    "1.": "1.",
    "01": "01",
    "1E3": "1E3",
  }),
)("%s is stored as %s", (text, stored) => {
  expect(canonicalQuantity(text)).toBe(stored);
});

test.each(["", "1K", "1gi", "1GiB", "1 Gi", " 1", "1,5", "1.2.3", "1e", "1e1.5", "0x10", "1".repeat(1001)])(
  "%j is malformed",
  (text) => {
    expect(parseQuantity(text)).toBeUndefined();
    expect(() => quantityOf(text)).toThrow("is not a quantity");
  },
);

test.each([
  ["0.1", "0.2", "300m"],
  ["1Gi", "512Mi", "1536Mi"],
  ["1Ki", "1", "1025"],
  ["0", "1Mi", "1Mi"],
  ["9223372036854775807", "1", "9223372036854775808"],
])("%s + %s is exactly %s", (a, b, sum) => {
  expect(String(quantityOf(a).add(quantityOf(b)))).toBe(sum);
});

test.each([
  ["1Gi", "1G", 1],
  ["1000m", "1", 0],
  ["9007199254740992", "9007199254740993", -1],
  ["1e999999999", "1Ei", 1],
  ["-1e999999999", "0", -1],
])("%s compares to %s as %i", (a, b, order) => {
  expect(quantityOf(a).compare(quantityOf(b))).toBe(order);
});

test("rounding goes away from zero", () => {
  const [up, down] = [quantityOf("1.0001"), quantityOf("-1.0001")];
  expect([up.value(), down.value(), up.milliValue(), String(down.roundUp(-3))]).toEqual([2n, -2n, 1001n, "-1001m"]);
});

test("only some whole quantities count as integers", () => {
  const integers = ["2Ki", "1000m", "1.5Gi", "10E"].map((text) => quantityOf(text).asInt64());
  expect(integers).toEqual([2048n, undefined, undefined, undefined]);
});

const quantities = fc
  .tuple(
    fc.integer({ min: -99_999, max: 99_999 }),
    fc.constantFrom("", ".5", ".125"),
    fc.constantFrom("", "u", "m", "k", "G", "Ki", "Gi", "e4"),
  )
  .map((parts) => quantityOf(parts.join("")));

test("the stored spelling has the same value, and subtracting undoes adding", () => {
  const property = fc.property(quantities, quantities, (a, b) => {
    const sum = quantityOf(String(a.add(b)));
    expect(sum.subtract(b).compare(a)).toBe(0);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
