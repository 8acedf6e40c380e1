import { afterAll, beforeAll, expect, test } from "vitest";
import { createAdmission } from "../../../src/index.ts";
import { Grammar } from "../../cel/grammar.ts";
import { CASES } from "../../cel/spec-cases.ts";
import { KUBERNETES_DIFFERS } from "../../cel/spec-exclusions.ts";
import { type ApiServer, startApiServer } from "../../support/api-server.ts";
import { COSTLY_SCHEMAS, costCases } from "./cost-cases.ts";
import { EDGE_CASES } from "./edge-cases.ts";
import { estimateDisagreements } from "./estimate-probe.ts";
import { disagreements, PROBE_CRD, TOO_NEW } from "./probe.ts";
import { CRDS, crdWith, ruleDisagreements } from "./rule-probe.ts";

const { CEL_SEED = "1", CEL_COUNT = "500", CEL_DEPTH = "1" } = process.env;

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
  await server.apply(PROBE_CRD);
});
afterAll(() => server?.stop());

test("edge cases compile, evaluate and cost as on the server", async () => {
  expect(await disagreements(server, EDGE_CASES)).toEqual([]);
});

test("so do the cases in which the server departs from CEL's specification", async () => {
  const departures = CASES.filter(({ id, bindings }) => !bindings && KUBERNETES_DIFFERS.some((each) => each.test(id)));
  expect(
    await disagreements(
      server,
      departures.map(({ expr }) => expr),
    ),
  ).toEqual([]);
});

test("so do expressions from the grammar", async () => {
  const grammar = new Grammar(Number(CEL_SEED));
  const expressions = Array.from({ length: Number(CEL_COUNT) }, () => grammar.expression(Number(CEL_DEPTH)));
  expect(
    await disagreements(
      server,
      expressions.filter((expression) => !TOO_NEW.test(expression)),
    ),
  ).toEqual([]);
});

test("the rules of a CRD are typed, refused and run as on the server", async () => {
  expect(await ruleDisagreements(server)).toEqual([]);
});

test("a rule's worst case is estimated as on the server", async () => {
  expect(await estimateDisagreements(server, costCases(Number(CEL_SEED), 200))).toEqual([]);
});

test.each(COSTLY_SCHEMAS)("a CRD that could cost too much is refused at the same fields: %#", async (properties) => {
  const object = JSON.parse(JSON.stringify(crdWith(properties)));
  const ours: any = await (await createAdmission({ kubernetesVersion: "1.34" })).admit({ object });
  const theirs = await server.request("POST", `${CRDS}?dryRun=All`, object);
  const fields = ({ details }) => details.causes.map(({ field, reason }) => `${field} ${reason}`).sort();
  expect(fields(ours.status)).toEqual(fields(theirs.body));
});
