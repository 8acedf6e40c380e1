// Which patterns a CRD may have, on a real API server and on Postern.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { compilePattern } from "../../src/kube/pattern/pattern.ts";
import { startApiServer } from "../support/api-server.ts";

const PIECES = String.raw`a α 😀 ( ) ( ) [ ] ] [^ - ^ $ * ? | { } {2} {,2} {1001} \ \d \Z \Q \E \C \x{3b1} \1 \101 \_ \é
  \p \pL \pl \pq \P{lu} \p{ASCII} \p{^Letter} \p{greek} \p{Decimal_Number} \p{Emoji} \p{Alphabetic} \p{Garay} \p{Alpha}
  (?i) (?: (?P<n> (?<n>a) (?P<n>b) (?P<> (?= (?<! [:alpha:] [:^word:] [:foo:] [: :] [:]`.split(/\s+/);

const server = await startApiServer();
afterAll(() => server.stop());

test("a pattern is refused if the server refuses it, and only then", async () => {
  const pattern = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }).map((all) => all.join(""));
  const patterns = fc.sample(pattern, { seed: 1, numRuns: 5000 });
  const properties = Object.fromEntries(patterns.map((pattern, at) => [`p${at}`, { type: "string", pattern }]));
  const schema = { openAPIV3Schema: { type: "object", properties } };

  const { body } = await server.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?dryRun=All", {
    metadata: { name: "patterns.example.com" },
    spec: {
      group: "example.com",
      scope: "Cluster",
      names: { kind: "Pattern", plural: "patterns" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  });

  const refused = new Set(body.details.causes.map(({ field }) => patterns[/\[p(\d+)\]/.exec(field)[1]]));
  expect(refused.size).toBeGreaterThan(1000);
  expect(patterns.filter((each) => (typeof compilePattern(each) === "string") !== refused.has(each))).toEqual([]);
});
