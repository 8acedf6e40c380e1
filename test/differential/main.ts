// Sends variations of the seed manifests to a real API server and to Postern, and prints where they disagree.
import { parseArgs } from "node:util";
import { startApiServer } from "../support/api-server.ts";
import { replay, startRecording } from "./recording.ts";
import { describeFinding, summarize } from "./report.ts";
import { runDifferential } from "./run.ts";

const { values } = parseArgs({
  options: {
    version: { type: "string", default: "1.34" },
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

async function run() {
  const server = await startApiServer({ version: values.version });
  const recording = values.record ? startRecording(values.record) : undefined;
  try {
    return await runDifferential({ server, seed, cases, kinds, shrinks: show > 0, record: recording?.record });
  } finally {
    await Promise.all([server.stop(), recording?.finish()]);
  }
}

const report = await (values.replay ? replay(values.replay, kinds) : run());
for (const finding of report.findings.slice(0, show)) console.log(describeFinding(finding));
console.log(summarize(report));
if (report.findings.some(({ limit }) => !limit)) process.exitCode = 1;
