import type { ApiServer } from "../support/api-server.ts";
import { type Case, requestOf } from "./cases/case.ts";
import { runSeries, SERIES_LENGTH } from "./cases/series.ts";
import { createVarier } from "./cases/vary.ts";
import type { Answer } from "./compare.ts";
import { describeEdit } from "./edits.ts";
import { seededRandom } from "./random.ts";
import { lendersOf, loadSeeds } from "./seeds.ts";
import { install } from "./server.ts";

export interface RunOptions {
  /** Nobody else may use it. */
  server: ApiServer;
  seed: number;
  /** Rounded up to whole series. */
  cases: number;
  kinds?: string[];
  /** Of the seeds, if it is not seeds/. */
  folder?: string;
  /** Those that the server was started with. */
  featureGates?: Record<string, boolean>;
}

/** What all cases of a run share. */
export interface Setting {
  version: string;
  seed: number;
  userInfo: object;
  resources: object[];
  featureGates?: Record<string, boolean>;
}

/** A request and the server's answer. */
export interface Exchange {
  /** Of the seed. */
  kind: string;
  request: any;
  /** The edits that made it, in words. */
  edits: string[];
  server: Answer;
}

const SERIES_AT_ONCE = 6;

export async function setUp({ server, seed, featureGates }: RunOptions): Promise<Setting> {
  const resources = await install(server.request);
  const { body } = await server.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {});
  return { version: server.version, seed, userInfo: body.status.userInfo, resources, featureGates };
}

/** Draws the cases and asks the server. A case's old object is still stored while `take` runs. */
export async function eachExchange(
  { server, seed, cases, kinds, folder }: RunOptions,
  take: (exchange: Exchange, example: Case) => unknown,
): Promise<void> {
  const call = server.request;
  const seeds = await loadSeeds(call, kinds, folder);
  const varierFor = createVarier(lendersOf(seeds));
  const draw = seededRandom(seed);
  let started = 0;

  async function work(): Promise<void> {
    while (started * SERIES_LENGTH < cases) {
      const random = draw.fork();
      const series = { call, random, vary: varierFor(random), seed: random.pick(seeds), index: started++ };
      for await (const [example, answer] of runSeries(series)) await take(exchangeOf(example, answer), example);
    }
  }
  await Promise.all(Array.from({ length: SERIES_AT_ONCE }, work));
}

export function exchangeOf(example: Case, server: Answer): Exchange {
  const { seed, edits } = example;
  return { kind: seed.object.kind, request: requestOf(example), edits: edits.map(describeEdit), server };
}
