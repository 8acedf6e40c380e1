// npm run bench -- [--policies FOLDER] [--chart FILE]. See docs/performance.md.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { startApiServer } from "../test/support/api-server.ts";
import { apiInMemory } from "./api.ts";
import { againstApiServer } from "./api-server.ts";
import { chart } from "./chart.ts";
import { checkGrowth } from "./check.ts";
import { engines } from "./engines.ts";
import { type Figure, formatFigure, isMet } from "./figure.ts";
import { growth } from "./growth.ts";
import { images } from "./images.ts";
import { heapCurves, memory, saveOpenApi } from "./memory.ts";
import { reload } from "./reload.ts";
import { OWN_POLICIES, policiesIn } from "./workload.ts";

const { values: options } = parseArgs({
  options: { policies: { type: "string", default: OWN_POLICIES }, chart: { type: "string" } },
});
const scratch = mkdtempSync(join(tmpdir(), "postern-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const figures: Figure[] = [];
async function record(measured: Iterable<Figure> | AsyncIterable<Figure>): Promise<void> {
  for await (const figure of measured) {
    console.log(formatFigure(figure));
    figures.push(figure);
  }
}

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
const started = performance.now();
const server = await startApiServer();
const startMs = performance.now() - started;
let openApiFile: string;
try {
  openApiFile = await saveOpenApi(server, scratch);
  await record(againstApiServer(server, startMs, policiesIn(options.policies)));
} finally {
  await server.stop();
}

await record(apiInMemory(scratch));
await record(growth());
await record(engines());
await record(images());
await record(reload(scratch));
await record(checkGrowth());
const curves = heapCurves(openApiFile);
await record(memory(curves));

if (options.chart) writeFileSync(options.chart, chart(figures, curves));
process.exitCode = figures.every(isMet) ? 0 : 1;
