// The server is most of a run's cost. A recording of its answers, as gzipped JSON lines, can be compared often.

import { once } from "node:events";
import { createReadStream, createWriteStream } from "node:fs";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";
import { eachExchange, type RunOptions, setUp } from "./exchanges.ts";
import { createTally, type Report } from "./tally.ts";

export async function record(file: string, options: RunOptions): Promise<void> {
  const gzip = createGzip({ level: 1, writableHighWaterMark: 1 << 22 });
  const write = (entry: object) => gzip.write(`${stringifyJson(entry)}\n`) || once(gzip, "drain");
  const written = pipeline(gzip, createWriteStream(file));
  await write(await setUp(options));
  await Promise.all([written, eachExchange(options, write).then(() => gzip.end())]);
}

export async function replay(file: string, kinds?: string[]): Promise<Report> {
  let tally;
  for await (const line of createInterface(createReadStream(file).pipe(createGunzip()))) {
    const entry: any = parseJson(line);
    if (!tally) tally = await createTally(entry);
    else if (kinds?.includes(entry.kind) ?? true) await tally.add(entry);
  }
  return tally.report();
}
