import fc from "fast-check";
import { expect, test } from "vitest";
import { dormantPatchesOf } from "../../src/judge/repository/kustomization.ts";

test.each([
  ["patches:\n#- path: a.yaml\n- path: b.yaml", ["a.yaml"]],
  ["#patchesStrategicMerge:\r\n#- a.yaml\r\n  # Why.\r\n# - 'p/b.yml' # why", ["a.yaml", "p/b.yml"]],
  ["patches:\n# NOTE: why\n#- target:\n#    kind: Service\n#  path: a.json", ["a.json"]],
  ["patches:\n# uncomment a.yaml\n# - to enable it", []],
  ["patches: []\nresources:\n#- a.yaml", []],
  ["#patches:\n#- path: a.yaml\n# resources:\n#- b.yaml", ["a.yaml"]],
])("%j has the dormant patches %j", (text, want) => {
  expect(dormantPatchesOf(text)).toEqual(want);
});

test("a dormant patch stands in a comment, below a key for patches", () => {
  const words = fc.constantFrom("patches:", "resources:", "#", "- ", "path: ", "a.yaml", "\n", " ", '"');
  const holds = (text) => dormantPatchesOf(text).length === 0 || /patches.*\n\s*#[^\n]*a\.yaml/s.test(text);
  const texts = fc.array(words, { size: "large" }).map((parts) => parts.join(""));
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns: 2000 });
});
