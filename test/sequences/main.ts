// Makes the same sequences of calls on a real API server and on Postern's, and prints where they disagree.
import { parseArgs } from "node:util";
import { startApiServer } from "../support/api-server.ts";
import type { Minor } from "../support/programs.ts";
import { type Report, runSequences, summarize } from "./run.ts";
import { describeCall } from "./sequence.ts";

const { values } = parseArgs({
  options: {
    version: { type: "string", default: "1.34" },
    calls: { type: "string", default: "5000" },
    // The number of the first sequence.
    seed: { type: "string", default: String(Date.now() % 1_000_000) },
    kinds: { type: "string" },
    // Plays just these sequences, such as `58,131`.
    only: { type: "string" },
    // How many of the calls that led to a disagreement are printed.
    context: { type: "string", default: "1" },
  },
});

let printed = 0;

function printNews(report: Report): void {
  const { disagreements } = report;
  for (const disagreement of disagreements.slice(printed)) {
    const { signature, sequence, detail, calls } = disagreement;
    console.log(`Sequence ${sequence}: ${signature}`);
    if (disagreements.find((each) => each.signature === signature) !== disagreement) continue;
    console.log(`${calls.slice(-Number(values.context)).map(describeCall).join("\n")}\n${detail}\n`);
  }
  printed = disagreements.length;
  console.error(summarize(report));
}

const server = await startApiServer({ version: values.version as Minor });
try {
  const report = await runSequences({
    server,
    seed: Number(values.seed),
    calls: Number(values.calls),
    kinds: values.kinds?.split(","),
    numbers: values.only?.split(",").map(Number),
    observe: printNews,
  });
  console.log(summarize(report));
  if (report.disagreements.length > 0) process.exitCode = 1;
} finally {
  await server.stop();
}
