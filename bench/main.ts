// npm run bench -- [--only PART]... [--policies FOLDER] [--chart FILE]. See docs/performance.md.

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
import { checkBaselines } from "./kubectl.ts";
import { type Curves, heapCurves, memory, saveOpenApi } from "./memory.ts";
import { reload } from "./reload.ts";
import { floors } from "./webhook/floors.ts";
import { worker } from "./webhook/worker.ts";
import { OWN_POLICIES, policiesIn } from "./workload.ts";

const { values: options } = parseArgs({
  options: {
    policies: { type: "string", default: OWN_POLICIES },
    only: { type: "string", multiple: true },
    chart: { type: "string" },
  },
});
const scratch = mkdtempSync(join(tmpdir(), "postern-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const figures: Figure[] = [];
let curves: Curves | undefined;

const PARTS: Record<string, () => Iterable<Figure> | AsyncIterable<Figure>> = {
  floors: () => floors(scratch),
  worker,
  kubectl: () => checkBaselines(scratch),
  async *server() {
    const started = performance.now();
    const server = await startApiServer();
    try {
      yield* againstApiServer(server, performance.now() - started, policiesIn(options.policies));
    } finally {
      await server.stop();
    }
  },
  api: () => apiInMemory(scratch),
  growth,
  engines,
  images,
  reload: () => reload(scratch),
  check: checkGrowth,
  async *memory() {
    const server = await startApiServer();
    curves = heapCurves(await saveOpenApi(server, scratch).finally(() => server.stop()));
    yield* memory(curves);
  },
};

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of options.only ?? Object.keys(PARTS)) {
  if (!(name in PARTS)) throw new Error(`no part "${name}": choose from ${Object.keys(PARTS).join(", ")}`);
  for await (const figure of PARTS[name]()) {
    console.log(formatFigure(figure));
    figures.push(figure);
  }
}

if (options.chart) writeFileSync(options.chart, chart(figures, curves));
process.exitCode = figures.every(isMet) ? 0 : 1;
