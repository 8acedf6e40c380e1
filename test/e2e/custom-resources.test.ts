import { afterAll, beforeAll, expect, test } from "vitest";
import { stringifyYaml } from "../../src/yaml/write.ts";
import { CASES } from "../kinds/custom/cases.ts";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { folderWith, postern } from "../support/cli.ts";
import { definitionOf, INTEGER, struct, widget } from "../support/definitions.ts";
import { pod } from "../support/objects.ts";
import { until } from "../support/processes.ts";
import { explore } from "./custom/explore.ts";
import { createProbe } from "./custom/probe.ts";

const { SEED = "1", SCHEMAS = "120" } = process.env;

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server?.stop());

test("`postern schemas` reads kinds and CRDs through a kubeconfig, with or without the right to list CRDs", async () => {
  await server.apply(definitionOf(struct({ spec: { ...INTEGER, maximum: 5 } })));
  await until("the CRD's OpenAPI", async () =>
    (await server.kubectl(["get", "--raw", "/openapi/v3"])).includes("apis/example.com/v1"),
  );
  await server.kubectl(["create", "serviceaccount", "nobody"]);
  const token = (await server.kubectl(["create", "token", "nobody"])).trim();

  for (const [kubeconfig, stderr] of [
    [server.kubeconfig, /^$/],
    [server.writeKubeconfig({ token }), /may not list CRDs/],
  ] as const) {
    const cwd = folderWith({ "postern.yaml": "version: 1\nschemas: postern.schemas.json\n" });
    const compiled = await postern(["schemas", "--kubeconfig", kubeconfig], { cwd });
    expect(compiled).toMatchObject({ code: 0, stderr: expect.stringMatching(stderr) });

    const check = async (object) => (await postern(["check", "-"], { cwd, stdin: stringifyYaml(object) })).code;
    expect([await check(pod()), await check(widget({ spec: 5 })), await check(widget({ spec: 6 }))]).toEqual([0, 0, 1]);
  }
});

test("the server answers the unit tests' cases as Postern does", async () => {
  const probe = await createProbe(server);
  const named = CASES.map((each, index) => ({ ...each, field: `f${index}` }));
  const updates = named.filter(({ old }) => old !== undefined);
  const widgets = await probe.install(
    "cases.example.com",
    Object.fromEntries(named.map(({ field, schema }) => [field, schema])),
    Object.fromEntries(updates.map(({ field, old }) => [field, { spec: { [field]: old } }])),
  );

  for (const { field, name, value, old, faults } of named) {
    const [content, lax] = [{ spec: { [field]: value } }, { fieldValidation: "Warn" }];
    const allowed = await (old === undefined
      ? widgets.create(name, content, lax)
      : widgets.update(name, await widgets.stored(field), content, lax));
    expect(allowed, name).toBe(!faults);
  }
  expect(probe.differences).toEqual([]);
});

test("the server answers generated CRDs and custom resources as Postern does", async () => {
  const probe = await createProbe(server);

  await explore(probe, Number(SEED), Number(SCHEMAS));

  const { admitted, refused } = probe.counts;
  console.log(`${admitted} writes admitted, ${refused} refused, ${probe.differences.length} answered differently`);
  expect(probe.differences).toEqual([]);
  expect(Math.min(admitted, refused)).toBeGreaterThan(Number(SCHEMAS));
}, 300_000);
