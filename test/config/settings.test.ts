import { expect, test } from "vitest";
import { parseConfig } from "../../src/config/parse.ts";
import { profileKey, settingsOf } from "../../src/config/settings.ts";

const { config } = parseConfig(`
version: 1
kubernetesVersion: 1.33
resources: [shared]
plugins: [fluid, koordinator]
modes: { a: warn, b: warn }
exemptions: [{ reason: shared, users: [a] }]
clusters:
  own:
    schemas: pack.json
    resources: [own]
    plugins: [./own.ts, { use: fluid, options: { a: 1 } }]
    modes: { b: enforce }
    exemptions: [{ reason: own, users: [b] }]
  east: { callers: { tokens: [{ env: EAST }] } }
  west: { callers: { tokens: [{ env: WEST }] }, reader: { inCluster: true } }
`);

test("lays a cluster's keys over the shared ones", () => {
  expect(settingsOf(config, "own")).toMatchObject({
    kubernetesVersion: undefined,
    schemas: "pack.json",
    resources: ["shared", "own"],
    plugins: [{ use: "fluid", options: { a: 1 } }, { use: "koordinator" }, { use: "./own.ts" }],
    modes: { a: "warn", b: "enforce" },
    exemptions: [{ reason: "shared" }, { reason: "own" }],
  });
});

test("clusters that differ only in credentials share a profile", () => {
  const [own, east, west] = ["own", "east", "west"].map((name) => profileKey(settingsOf(config, name)));

  expect(east).toBe(west);
  expect(east).not.toBe(own);
});

test("suggests a cluster's name", () => {
  expect(() => settingsOf(config, "eest")).toThrow(/no cluster "eest".*"east"/);
});

test.each([
  ["1.34", "1.34"],
  ["1.40", "1.40"],
  ["v1.31.4", "1.31"],
  ['"1.32"', "1.32"],
])("reads the version %s as %s", (written, want) => {
  expect(settingsOf(parseConfig(`version: 1\nkubernetesVersion: ${written}`).config).kubernetesVersion).toBe(want);
});
