// Sends variations of the seed manifests to a real API server and to Postern, and prints where they disagree.

import { parseArgs } from "node:util";
import { allGatesOn, gateFlags } from "../kinds/support/gates.ts";
import { startApiServer } from "../support/api-server.ts";
import type { RunOptions } from "./exchanges.ts";
import { record, replay } from "./recording.ts";
import { describeFinding, summarize } from "./report.ts";
import { runDifferential } from "./run.ts";

const { values } = parseArgs({
  options: {
    version: { type: "string", default: "1.34" },
    "all-gates": { type: "boolean" },
    gates: { type: "string" },
    kinds: { type: "string" },
    cases: { type: "string", default: "2000" },
    seed: { type: "string", default: String(Date.now() % 1_000_000) },
    show: { type: "string", default: "30" },
    record: { type: "string" },
    replay: { type: "string" },
  },
});

function wholeNumber(flag: string): number {
  if (!/^\d+$/.test(values[flag])) throw new Error(`--${flag} is "${values[flag]}": expected a whole number`);
  return Number(values[flag]);
}

const [cases, seed, show] = ["cases", "seed", "show"].map(wholeNumber);
const kinds = values.kinds?.split(",");

async function withServer<T>(use: (options: RunOptions) => Promise<T>): Promise<T> {
  const given = values.gates?.split(",").map((gate) => [gate.split("=")[0], gate.endsWith("=true")]);
  const featureGates = values["all-gates"] ? allGatesOn(34) : given && Object.fromEntries(given);
  const folder = values["all-gates"] ? "gated" : "seeds";
  const server = await startApiServer({
    version: values.version,
    flags: featureGates && gateFlags(featureGates, values.version),
  });
  return use({ server, seed, cases, kinds, folder, featureGates }).finally(() => server.stop());
}

if (values.record) await withServer((options) => record(values.record, options));
else {
  const report = await (values.replay ? replay(values.replay, kinds) : withServer(runDifferential));
  for (const finding of report.findings.slice(0, show)) console.log(describeFinding(finding));
  console.log(summarize(report));
  if (report.findings.some(({ limit }) => !limit)) process.exitCode = 1;
}
