import type { ApiServer } from "../support/api-server.ts";
import { type Case, requestOf, shrink } from "./case.ts";
import type { Answer } from "./compare.ts";
import { describeEdit } from "./edits.ts";
import { seededRandom } from "./random.ts";
import { lendersOf, loadSeeds } from "./seeds.ts";
import { runSeries, SERIES_LENGTH } from "./series.ts";
import { ask, install } from "./server.ts";
import { createTally, type Exchange, type Finding, type Report, type Setting } from "./tally.ts";
import { createVarier } from "./vary.ts";

export interface RunOptions {
  /** Nobody else may use it. */
  server: ApiServer;
  seed: number;
  /** Rounded up to whole series. */
  cases: number;
  kinds?: string[];
  /** Whether to cut each finding's example down, which costs more requests. */
  shrinks?: boolean;
  /** Gets the setting, and then each exchange. */
  record?: (entry: Setting | Exchange) => unknown;
}

const SERIES_AT_ONCE = 6;

export async function runDifferential({ server, seed, cases, kinds, shrinks, record }: RunOptions): Promise<Report> {
  const call = server.request;
  const resources = await install(server);
  const { userInfo } = (await call("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {})).body.status;
  const setting = { version: server.version, seed, userInfo, resources };
  await record?.(setting);
  const tally = await createTally(setting);
  const seeds = await loadSeeds(call, kinds);
  const varierFor = createVarier(lendersOf(seeds));

  async function shrinkExample(finding: Finding, example: Case): Promise<void> {
    await shrink(example, async (smaller) => {
      const exchange = exchangeOf(smaller, await ask(call, smaller.seed.path, requestOf(smaller)));
      const difference = await tally.differenceIn(exchange);
      if (difference?.signature !== finding.difference.signature) return false;
      Object.assign(finding, { example: exchange, difference });
      return true;
    });
  }

  const draw = seededRandom(seed);
  let started = 0;
  async function work(): Promise<void> {
    while (started * SERIES_LENGTH < cases) {
      const random = draw.fork();
      const series = { call, random, vary: varierFor(random), seed: random.pick(seeds), index: started++ };
      for await (const [example, answer] of runSeries(series)) {
        const exchange = exchangeOf(example, answer);
        await record?.(exchange);
        const finding = await tally.add(exchange);
        if (shrinks && finding && !finding.limit) await shrinkExample(finding, example);
      }
    }
  }
  await Promise.all(Array.from({ length: SERIES_AT_ONCE }, work));
  return tally.report();
}

function exchangeOf(example: Case, server: Answer): Exchange {
  const { seed, edits } = example;
  return { kind: seed.object.kind, request: requestOf(example), edits: edits.map(describeEdit), server };
}
