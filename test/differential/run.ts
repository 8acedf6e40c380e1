import { type Case, requestOf, shrink } from "./cases/case.ts";
import { eachExchange, exchangeOf, type RunOptions, setUp } from "./exchanges.ts";
import { ask } from "./server.ts";
import { createTally, type Finding, type Report } from "./tally.ts";

/** Compares each answer as it comes, and cuts the first case of each finding down. */
export async function runDifferential(options: RunOptions): Promise<Report> {
  const tally = await createTally(await setUp(options));

  async function stillShows(finding: Finding, smaller: Case): Promise<boolean> {
    const example = exchangeOf(smaller, await ask(options.server.request, smaller.seed.path, requestOf(smaller)));
    const difference = await tally.differenceIn(example);
    if (difference?.signature !== finding.difference.signature) return false;
    Object.assign(finding, { example, difference });
    return true;
  }

  await eachExchange(options, async (exchange, example) => {
    const finding = await tally.add(exchange);
    if (finding && !finding.limit) await shrink(example, (smaller) => stillShows(finding, smaller));
  });
  return tally.report();
}
