import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import shipped from "../../postern.schema.json" with { type: "json" };
import { parseYaml } from "../../src/yaml/yaml.ts";
import { run } from "../support/processes.ts";

const validate = new Ajv().compile(shipped);

test("postern.schema.json is what `npm run config-schema` writes", async () => {
  const { stdout } = await run(process.execPath, ["--import=tsx", "scripts/config-schema.ts"]);

  expect(shipped).toEqual(JSON.parse(stdout));
});

test.each(["examples/quickstart", "examples/worker", "test/runtimes/fixtures/clusters"])("accepts %s", (folder) => {
  expect(validate(parseYaml(readFileSync(`${folder}/postern.yaml`, "utf8")))).toBe(true);
});

test.each([
  { version: 2 },
  { resorces: [] },
  { modes: { a: "loud" } },
  { clusters: { east: { callers: { tokens: ["inline"] } } } },
  { server: { port: -1 } },
])("refuses %j", (keys) => {
  expect(validate({ version: 1, ...keys })).toBe(false);
});
