// Sends variations of the seed manifests to a real API server and to Postern, and prints where they disagree.
import { parseArgs } from "node:util";
import { startApiServer } from "../support/api-server.ts";
import { callsTo } from "./call.ts";
import { describeFinding, summarize } from "./report.ts";
import { runDifferential } from "./run.ts";

const { values } = parseArgs({
  options: {
    version: { type: "string", default: "1.34" },
    kubeconfig: { type: "string" },
    kinds: { type: "string" },
    cases: { type: "string", default: "2000" },
    seed: { type: "string", default: String(Date.now() % 1_000_000) },
    show: { type: "string", default: "30" },
  },
});

function wholeNumber(flag: string): number {
  if (!/^\d+$/.test(values[flag])) throw new Error(`--${flag} is "${values[flag]}": expected a whole number`);
  return Number(values[flag]);
}

const [cases, seed, show] = ["cases", "seed", "show"].map(wholeNumber);
const server = values.kubeconfig ? undefined : await startApiServer({ version: values.version });
try {
  const call = server?.request ?? (await callsTo(values.kubeconfig));
  const report = await runDifferential({ call, isDisposable: !!server, seed, cases, kinds: values.kinds?.split(",") });
  for (const finding of report.findings.slice(0, show)) console.log(describeFinding(finding));
  console.log(summarize(report));
  if (report.findings.some(({ limit }) => !limit)) process.exitCode = 1;
} finally {
  await server?.stop();
}
