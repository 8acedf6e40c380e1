// The thread of read-ahead.ts.
import { workerData } from "node:worker_threads";
import { parseAhead } from "../../../src/judge/manifests/parse-ahead.ts";
import { fileInput } from "../manifests/files.ts";
import type { Assignment, Batch } from "./read-ahead.ts";

const FILES_IN_BATCH = 32;
const MOST_FILES_AHEAD = 8 * FILES_IN_BATCH;

const { paths, position, port } = workerData as Assignment;

for (let next = 0; next < paths.length; ) {
  const judged = Atomics.load(position, 0);
  if (next > judged + MOST_FILES_AHEAD) {
    Atomics.wait(position, 0, judged);
    continue;
  }
  // What is about to be judged would come too late.
  const first = next > judged ? next : judged + FILES_IN_BATCH;
  next = first + FILES_IN_BATCH;
  const files = paths.slice(first, next).map((path) => parseAhead(fileInput(path, path, true)));
  port.postMessage({ first, files } satisfies Batch);
}
