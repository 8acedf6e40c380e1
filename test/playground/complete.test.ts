import fc from "fast-check";
import { expect, test } from "vitest";
import { caseFrom } from "../../playground/case.ts";
import { crdRule } from "../../playground/examples/crd-rule.ts";
import { complete } from "../../playground/judge/complete.ts";
import { cursorAt } from "../../playground/page/cursor.ts";

const POD = "apiVersion: v1\nkind: Pod\n";

/** The cursor is at the bar. */
async function labelsAt(text) {
  const manifests = text.replace("|", "");
  const found = cursorAt(manifests, text.indexOf("|"));
  const given = caseFrom({ manifests, policies: crdRule.case.policies });
  return found ? (await complete(given, found.cursor)).map(({ label }) => label) : [];
}

test.each([
  ["|", "apiVersion"],
  ["apiVersion: apps/v1\nkind: D|", "Deployment"],
  ["apiVersion: |\nkind: CronJob", "batch/v1"],
  [`${POD}spec:\n  containers:\n    - name: a\n      im|`, "imagePullPolicy"],
  [`${POD}spec:\n  containers:\n  - ports:\n    - name: a\n  - im|`, "image"],
  [`${POD}spec:\n  hostNetwork: t|`, "true"],
  [`${POD}---\napiVersion: v1\nkind: Service\nspec:\n  c|\n---\n${POD}`, "clusterIP"],
  ["apiVersion: example.com/v1\nkind: Pool\nspec:\n  m|", "max"],
])("%j suggests %s", async (text, label) => {
  expect(await labelsAt(text)).toContain(label);
});

test.each([`${POD}# sp|`, `${POD}spec:\n  unknown:\n    a|`, `${POD}spec: { c|`])(
  "%j suggests nothing",
  async (text) => {
    expect(await labelsAt(text)).toEqual([]);
  },
);

test("what is being typed always ends at the cursor", () => {
  const text = fc.string({ unit: fc.constantFrom("a", ": ", "- ", " ", "\n", "---", "#", "{") });
  const property = fc.property(text, text, (before, after) =>
    before.endsWith(cursorAt(before + after, before.length)?.typed ?? ""),
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
