import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { caseFrom } from "../../playground/case.ts";
import { caseInFragment, fragmentOf } from "../../playground/page/link.ts";

const linkTo = (text) => `#case=${deflateSync(text).toString("base64url")}`;

test("a link gives back its case", async () => {
  const given = caseFrom({ manifests: "name: 日本 🚪\r\n%#&", operation: "UPDATE", release: "1.33" });
  expect(await caseInFragment(await fragmentOf(given))).toEqual(given);
});

test.each([
  ["is cut short", linkTo('{"manifests":"kind: Pod"}').slice(0, -8)],
  ["is not base64", "#case=<script>"],
  ["holds no text", linkTo('{"manifests":{"toString":1}}')],
  ["unpacks past the limit", linkTo(JSON.stringify({ manifests: " ".repeat(2_000_000) }))],
])("a link that %s is refused", async (_name, fragment) => {
  await expect(caseInFragment(fragment)).rejects.toThrow();
});

test("no link is made that could not be opened", async () => {
  await expect(fragmentOf(caseFrom({ policies: "x".repeat(1_000_001) }))).rejects.toThrow();
});
