// One request's patterns stop neither the process nor the requests beside it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { reviewOf } from "../../src/testing/index.ts";
import { projectFrom } from "../support/built-package.ts";
import { configMap, validatingPolicy } from "../support/objects.ts";
import { type Background, startProcess, until } from "../support/processes.ts";

const project = await projectFrom();
let postern: Background;
let url: string;

/** Applies to a ConfigMap whose one key is `key`. */
const onKey = (key, name, expression) =>
  validatingPolicy(name, { validations: [{ expression: `!has(object.data.${key}) || ${expression}`, message: name }] });

async function validate(data, timeout) {
  const body = JSON.stringify(reviewOf(configMap(data)));
  // A verdict that comes long after the API server would have hung up is none.
  const signal = AbortSignal.timeout(5000 * Number.parseInt(timeout, 10));
  const init = { method: "POST", headers: { "content-type": "application/json" }, body, signal };
  const { response } = await (await fetch(`${url}/validate?timeout=${timeout}`, init)).json();
  return response.allowed ? "admitted" : response.status.message;
}

beforeAll(async () => {
  const items = [
    ...Array.from({ length: 100 }, (_, n) =>
      onKey("scanned", `leak-${n}`, `!object.data.scanned.matches('(?i)(key|svc${n}).{0,20}[0-9a-f]{32}')`),
    ).flat(),
    ...onKey("listed", "few-pairs", "size(object.data.listed.findAll('[a-z]+@x[.]io|[0-9a-f]{2}')) < 10"),
    ...onKey("endless", "endless", "!object.data.endless.matches('[a-z]{1000}!')"),
  ];
  writeFileSync(join(project.folder, "policies.json"), JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  // A quarter of the chart's heap.
  const args = [
    "--max-old-space-size=128",
    project.bin,
    "serve",
    "--resources=policies.json",
    "--host=127.0.0.1",
    "--port=0",
  ];
  postern = startProcess(process.execPath, args, { cwd: project.folder });
  url = await until("a URL", () => /"url":"(.*?)"/.exec(postern.output())?.[1]);
});
afterAll(async () => {
  await postern?.stop();
  project.remove();
});

test("a hundred patterns that would each fill a cache of states fit in a small heap", async () => {
  const pieces = fc.sample(fc.constantFrom("key", "k", "0", "a", "f", "ey", " "), { seed: 1, numRuns: 42_000 });
  const scanned = pieces.join("").replace(/.{25}/g, "$&-");
  expect(scanned.length).toBeGreaterThan(60_000);
  expect(await validate({ scanned }, "30s")).toBe("admitted");
});

test("a search that would start again at every match gets its verdict within two seconds", async () => {
  expect(await validate({ listed: "a".repeat(40_000) }, "2s")).toMatch(/denied request: few-pairs$/);
});

test("a search that cannot end in time is cut short, and small requests pass it", async () => {
  let isOver = false;
  const large = validate({ endless: "a".repeat(900_000) }, "3s").finally(() => (isOver = true));
  let passed = 0;
  while (!isOver) passed += Number((await validate({ small: "a" }, "10s")) === "admitted");
  expect(await large).toMatch(/deadline|too much work/);
  expect(passed).toBeGreaterThan(5);
});
